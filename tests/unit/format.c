/* Reports and scripts: the same in any locale and on any thread, with users' text kept as text. */
#include "support.h"

#include "format/document/layout.h"
#include "format/document/spelling.h"
#include "format/plot/plot.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

/* One job from end to end, with no helper that keeps state. Returns all that it wrote. */
static void *whole_job(void *shared_system)
{
    char *written = NULL, *script = NULL;
    size_t length;
    FILE *stream = open_memstream(&written, &length);
    msd_log *log;
    msd_response *response;
    msd_simulation *simulation;
    msd_table *table;
    msd_drive *drive = msd_drive_new();
    msd_plot *plot = msd_plot_new();
    if (!stream || msd_response_new_step(&response, shared_system, 0, 0, MSD_FROM_INIT, NULL) ||
        msd_log_parse(&log, "0;0,25\n1.5;2.75\n", NULL, NULL, NULL))
        abort();
    msd_drive_add_log(drive, NULL, log, NULL);
    for (msd_format format = MSD_TEXT; format <= MSD_JSON; format++) {
        msd_report *report = msd_report_new(format);
        if (msd_report_response(report, response, 2.5, NULL) ||
            msd_report_write(report, stream, NULL))
            abort();
        msd_report_free(report);
    }
    if (msd_simulation_new(&simulation, shared_system, drive, NULL) ||
        msd_simulation_run(&table, simulation, NULL) ||
        msd_table_write(table, stream, MSD_CSV, NULL) ||
        msd_plot_response(plot, response, 1.5, 2, NULL, NULL) ||
        msd_plot_script(&script, plot, MSD_PDF, NULL) || fputs(script, stream) < 0 ||
        fclose(stream))
        abort();
    msd_string_free(script);
    msd_plot_free(plot);
    msd_table_free(table);
    msd_simulation_free(simulation);
    msd_drive_free(drive);
    msd_log_free(log);
    msd_response_free(response);
    flint_cleanup();
    return written;
}

static const char MODEL[] = "param w = sqrt(2.5); 0.5/(s^2 + 0.25*s + w)";

START_TEST(the_locale_changes_nothing)
{
    const char *plain = keep(whole_job(system_of(MODEL)), free);
    setenv("LOCPATH", LOCALES, 1);
    ck_assert_msg(setlocale(LC_ALL, "de_DE.UTF-8"), "the test locale was not built");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert(!strcmp(plain, keep(whole_job(system_of(MODEL)), free)));
}
END_TEST

START_TEST(threads_change_nothing)
{
    pthread_t threads[4];
    msd_system *system = system_of(MODEL);
    for (int i = 0; i < 4; i++)
        ck_assert(!pthread_create(&threads[i], NULL, whole_job, system));
    const char *alone = keep(whole_job(system_of(MODEL)), free);
    for (int i = 0; i < 4; i++) {
        void *written;
        ck_assert(!pthread_join(threads[i], &written));
        ck_assert(!strcmp(alone, keep(written, free)));
    }
}
END_TEST

static const char *written_by(void (*write)(text *, const char *), const char *string)
{
    text t = {0};
    write(&t, string);
    return keep(t.data, memory_free);
}

START_TEST(users_text_stays_text)
{
    ck_assert_str_eq(written_by(plot_quote, "|a\"`b`\n@'\\"),
                     "\"|a\\042\\140b\\140 \\100\\047\\134\"");
    ck_assert_str_eq(written_by(spell_for_latex, "ω_n_1"), "{\\omega}_{\\mathit{n\\_1}}");
    ck_assert_str_eq(written_by(plot_quote, "#1 2"), "\"\\043\\061 2\"");
    ck_assert_str_eq(written_by(spell_for_latex, "k12"), "k_{12}");
    ck_assert_str_eq(written_by(spell_for_program, "λ"), "lambda_");
    ck_assert_str_eq(written_by(spell_for_program, "x'(0)"), "x_dot_0");
}
END_TEST

START_TEST(long_formulas_break_between_terms)
{
    text t = {0};
    const char *part = "(aaaaaaaaaaaaaaaaaaaa + bbbbbbbbbbbbbbbbbbbb) ζ";
    layout_formula(&t, "y = ", string_of("%s + %s", part, part));
    ck_assert_str_eq(t.data, string_of("y = %s\n    + %s\n", part, part));
    text_clear(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_locale_changes_nothing);
    tcase_add_test(tests, threads_change_nothing);
    tcase_add_test(tests, users_text_stays_text);
    tcase_add_test(tests, long_formulas_break_between_terms);
}
