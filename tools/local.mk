bin_PROGRAMS = tools/msd-tf tools/msd-poles tools/msd-step tools/msd-sim tools/msd-freq \
	tools/msd-modes tools/msd-sweep tools/msd-tune tools/msd-fit tools/msd-draw tools/msd-report \
	tools/msd-design

noinst_LIBRARIES = tools/libcommon.a
tools_libcommon_a_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tools $(FLINT_CFLAGS) $(JANSSON_CFLAGS)
tools_libcommon_a_SOURCES = \
	tools/common/cli.c \
	tools/common/cli.h tools/common/compare.c \
	tools/common/diagnostics.c \
	tools/common/files.c \
	tools/common/gnuplot.c \
	tools/common/memory.c \
	tools/common/options.c \
	tools/common/scenario.c \
	tools/common/sources.c \
	tools/common/values.c

# Each tool's source is the file of its own name. FLINT and Jansson are here for their allocators.
LDADD = tools/libcommon.a lib/libmsd.la $(FLINT_LIBS) $(JANSSON_LIBS)

tools_msd_sim_SOURCES = tools/msd-sim.c tools/matfile.c tools/matfile.h

# Bash loads a completion on demand from the file named after the command.
TOOL_NAMES = msd-tf msd-poles msd-step msd-sim msd-freq msd-modes msd-sweep msd-tune msd-fit \
	msd-draw msd-report msd-design
completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST += tools/completion.bash

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for tool in $(TOOL_NAMES); do \
		$(INSTALL_DATA) $(srcdir)/tools/completion.bash "$(DESTDIR)$(completiondir)/$$tool" || exit; \
	done

uninstall-local:
	for tool in $(TOOL_NAMES); do rm -f "$(DESTDIR)$(completiondir)/$$tool"; done
