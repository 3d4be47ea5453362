bin_PROGRAMS = tools/msd-tf tools/msd-poles tools/msd-step tools/msd-sim tools/msd-freq \
	tools/msd-modes tools/msd-sweep tools/msd-tune tools/msd-fit tools/msd-draw tools/msd-report \
	tools/msd-design tools/msd-view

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
# Most of the symbols that the loader looks up are those of BLAS and FLINT, so they come first.
AM_LDFLAGS = -Wl,--no-as-needed
LDADD = $(BLAS_LIBS) $(FLINT_LIBS) tools/libcommon.a lib/libmsd.la $(JANSSON_LIBS)

tools_msd_sim_SOURCES = tools/msd-sim.c tools/matfile.c tools/matfile.h

VIEW_PAGE = tools/view/page/index.html tools/view/page/view.css tools/view/page/main.js \
	tools/view/page/editor.js tools/view/page/gallery.js tools/view/page/motion.js \
	tools/view/page/plots.js tools/view/page/results.js tools/view/page/shared.js \
	tools/view/page/sliders.js
tools_msd_view_SOURCES = tools/msd-view.c tools/view/answers.c tools/view/design.c \
	tools/view/server.c tools/view/view.h tools/view/workers.c
nodist_tools_msd_view_SOURCES = tools/view/embedded.c
tools_msd_view_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tools $(JANSSON_CFLAGS) $(EVENT_CFLAGS) \
	-DDYGRAPHS='"$(DYGRAPHS)"'
tools_msd_view_LDADD = $(LDADD) $(EVENT_LIBS)
EXTRA_DIST += $(VIEW_PAGE) tools/view/embed tools/msd.sh
CLEANFILES += tools/view/embedded.c tools/msd

tools/view/embedded.c: tools/view/embed $(VIEW_PAGE) $(dist_examples_DATA)
	$(AM_V_GEN)$(MKDIR_P) tools/view && \
		(cd $(srcdir) && $(SHELL) tools/view/embed $(VIEW_PAGE) examples/*.msd) >$@.new && mv $@.new $@

bin_SCRIPTS = tools/msd
tools/msd: tools/msd.sh
	$(AM_V_GEN)$(MKDIR_P) tools && rm -f $@ && cp $(srcdir)/tools/msd.sh $@ && chmod +x $@

# Bash loads a completion on demand from the file named after the command.
TOOL_NAMES = msd-tf msd-poles msd-step msd-sim msd-freq msd-modes msd-sweep msd-tune msd-fit \
	msd-draw msd-report msd-design msd-view msd
completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST += tools/completion.bash

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for tool in $(TOOL_NAMES); do \
		$(INSTALL_DATA) $(srcdir)/tools/completion.bash "$(DESTDIR)$(completiondir)/$$tool" || exit; \
	done

uninstall-local:
	for tool in $(TOOL_NAMES); do rm -f "$(DESTDIR)$(completiondir)/$$tool"; done
