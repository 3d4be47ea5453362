# Every test speaks TAP: unit tests through Check, and tests of the tools through Bats.
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_DRIVER = $(LOG_DRIVER)
BATS_LOG_COMPILER = bats --tap
TEST_EXTENSIONS = .bats .py
AM_TESTS_ENVIRONMENT = SOURCE='$(abs_top_srcdir)' BUILD='$(abs_top_builddir)' \
	CC='$(CC)' CFLAGS='$(CFLAGS)' MAKE='$(MAKE)'; export SOURCE BUILD CC CFLAGS MAKE;

UNIT_TESTS = \
	tests/unit/algebra \
	tests/unit/api \
	tests/unit/book \
	tests/unit/compiled \
	tests/unit/control \
	tests/unit/mechanics \
	tests/unit/mesh \
	tests/unit/model \
	tests/unit/language \
	tests/unit/laboratory \
	tests/unit/large \
	tests/unit/shortcuts \
	tests/unit/system \
	tests/unit/signal \
	tests/unit/stability \
	tests/unit/response \
	tests/unit/frequency \
	tests/unit/sim \
	tests/unit/roads \
	tests/unit/study \
	tests/unit/nonlinear \
	tests/unit/steps \
	tests/unit/respelling \
	tests/unit/design \
	tests/unit/schematic \
	tests/unit/fit \
	tests/unit/format
CLI_TESTS = \
	tests/cli/book.bats \
	tests/cli/control.bats \
	tests/cli/examples.bats \
	tests/cli/exports.bats \
	tests/cli/files.bats \
	tests/cli/fuzz.bats \
	tests/cli/limits.bats \
	tests/cli/machines.bats \
	tests/cli/manual.bats \
	tests/cli/mechanics.bats \
	tests/cli/meshes.bats \
	tests/cli/nonlinear.bats \
	tests/cli/design.bats \
	tests/cli/guesses.bats \
	tests/cli/logs.bats tests/cli/laboratory.bats \
	tests/cli/quantities.bats \
	tests/cli/text.bats \
	tests/cli/verdicts.bats \
	tests/cli/pictures.bats \
	tests/cli/plots.bats \
	tests/cli/project.bats \
	tests/cli/releases.bats \
	tests/cli/textbook.bats \
	tests/cli/tools.bats \
	tests/cli/trust.bats
REPLAYS = tests/fuzz/model tests/fuzz/signal tests/fuzz/log

TESTS = $(CLI_TESTS) $(PYTHON_TESTS) tests/view/test_server.py $(UNIT_TESTS)
check_PROGRAMS = $(UNIT_TESTS) $(REPLAYS)
check_DATA = tests/locales/de_DE.UTF-8 python/stage
EXTRA_DIST += $(CLI_TESTS) tests/cli/common.bash tests/cli/evaluate.py \
	tests/cli/formula.py tests/cli/laboratory.py tests/cli/printed.py tests/cli/substitute.py tests/fuzz/inputs \
	tests/releases tests/fuzz/run tests/bench/bench.py tests/bench/models.py tests/bench/peers.py \
	tests/bench/trials.py tests/tap_lines.py tests/view/served.py tests/view/test_page.py \
	tests/view/test_server.py

UNIT_CPPFLAGS = $(INTERNAL_CPPFLAGS) $(CHECK_CFLAGS) -DEXAMPLES='"$(abs_top_srcdir)/examples"' \
	-DLOCALES='"$(abs_top_builddir)/tests/locales"'
UNIT_LDADD = tests/unit/libsupport.a lib/libinternal.la $(FLINT_LIBS) $(CHECK_LIBS)

check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_SOURCES = tests/unit/support.c tests/unit/support.h
tests_unit_libsupport_a_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_algebra_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_algebra_LDADD = $(UNIT_LDADD)
tests_unit_api_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_api_LDADD = $(UNIT_LDADD)
tests_unit_book_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_book_LDADD = $(UNIT_LDADD)
tests_unit_compiled_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_compiled_LDADD = $(UNIT_LDADD)
tests_unit_mechanics_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_mechanics_LDADD = $(UNIT_LDADD)
tests_unit_mesh_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_mesh_LDADD = $(UNIT_LDADD)
tests_unit_control_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_control_LDADD = $(UNIT_LDADD)
tests_unit_model_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_model_LDADD = $(UNIT_LDADD)
tests_unit_language_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_language_LDADD = $(UNIT_LDADD)
tests_unit_laboratory_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_laboratory_LDADD = $(UNIT_LDADD)
tests_unit_large_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_large_LDADD = $(UNIT_LDADD)
tests_unit_shortcuts_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_shortcuts_LDADD = $(UNIT_LDADD)
tests_unit_system_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_system_LDADD = $(UNIT_LDADD)
tests_unit_signal_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_signal_LDADD = $(UNIT_LDADD)
tests_unit_stability_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_stability_LDADD = $(UNIT_LDADD)
tests_unit_response_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_response_LDADD = $(UNIT_LDADD)
tests_unit_frequency_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_frequency_LDADD = $(UNIT_LDADD)
tests_unit_sim_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_sim_LDADD = $(UNIT_LDADD)
tests_unit_roads_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_roads_LDADD = $(UNIT_LDADD)
tests_unit_study_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_study_LDADD = $(UNIT_LDADD)
tests_unit_nonlinear_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_nonlinear_LDADD = $(UNIT_LDADD)
tests_unit_steps_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_steps_LDADD = $(UNIT_LDADD)
tests_unit_respelling_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_respelling_LDADD = $(UNIT_LDADD)
tests_unit_design_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_design_LDADD = $(UNIT_LDADD)
tests_unit_schematic_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_schematic_LDADD = $(UNIT_LDADD)
tests_unit_fit_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_fit_LDADD = $(UNIT_LDADD)
tests_unit_format_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_format_LDADD = $(UNIT_LDADD)

tests_fuzz_model_SOURCES = tests/fuzz/model.c tests/fuzz/replay.c tests/fuzz/fuzz.h
tests_fuzz_signal_SOURCES = tests/fuzz/signal.c tests/fuzz/replay.c tests/fuzz/fuzz.h
tests_fuzz_log_SOURCES = tests/fuzz/log.c tests/fuzz/replay.c tests/fuzz/fuzz.h

# A locale with a decimal comma, which few machines have installed.
tests/locales/de_DE.UTF-8:
	$(AM_V_GEN)$(MKDIR_P) tests/locales && localedef -i de_DE -f UTF-8 $@

# The benchmarks time installed tools, so they install under the build directory first.
EXTRA_PROGRAMS = tests/bench/sample tests/bench/riccati
tests_bench_riccati_LDADD = lib/libmsd.la
tests_bench_sample_LDADD = lib/libmsd.la
CLEANFILES += $(EXTRA_PROGRAMS)
STAGE = $(abs_top_builddir)/stage

.PHONY: bench
bench: all $(EXTRA_PROGRAMS) python/stage
	$(MAKE) -s install-exec DESTDIR='$(STAGE)'
	LD_LIBRARY_PATH='$(STAGE)$(libdir)' PYTHONPATH='$(abs_builddir)/python/stage' python3 -B $(srcdir)/tests/bench/bench.py \
		'$(STAGE)$(bindir)' tests/bench/sample $(srcdir)/examples $(ONLY)

clean-local:
	rm -rf tests/locales stage python/stage
