#include "support.h"

#include "signal/input_source.h"

/* Reads the log as the input f, at t = 0, 0.5 and 1. */
static msd_status read_input(double *f, const char *contents, bool hold)
{
    msd_log *log;
    msd_simulation *simulation;
    msd_table *table;
    msd_status status = msd_log_parse(&log, contents, "log", NULL, &problem);
    if (status)
        return status;
    msd_drive *drive = drive_of(NULL);
    msd_drive_add_log(drive, NULL, KEEP(log, log), NULL);
    msd_drive_set_hold(drive, hold);
    OK(msd_simulation_new(&simulation, system_of("input f; x' + x = f"), drive, &problem));
    OK(msd_simulation_set_step(KEEP(simulation, simulation), 0.5, &problem));
    status = msd_simulation_run(&table, simulation, &problem);
    if (!status) {
        ck_assert_uint_eq(msd_table_row_count(table), 3);
        const double *rows = rows_of(table);
        for (int i = 0; i < 3; i++)
            f[i] = rows[3 * i + 2];
    }
    return status;
}

static const char *const SAME_LOG[] = {
    "t,f\n0,1.5\n0.25,-2\n1,4\n",
    "0,1.5\n0.25,-2\n1,4",
    "0;1,5\n0,25;-2\n1;4\n",
    "t\tf\n0\t1,5\n0,25\t−2\n1\t4\n",
    "  0   1.5\n0.25 -2e0\n  1\t+4  \n",
    "Time (s) F [N]\n0 1,5\n0,25 -2\n1 4\n",
    "\xef\xbb\xbf\"T\",\"F\"\r\n\"0\",\"1,5\"\r\n\"0,25\",\"-2\"\r\n\"1\",\"4\"\r\n",
    "t, f\r0, 1.5\r0.25, -2\r1, 4\r",
    "Rig 7, run 2\nrate,100,gain,2\n\ntime,f,,\n,,,\n0,1.5,,\n\n0.25,-2,,\n1,4,,\n\n",
    "sep=;\nnote;f;x;t\nrun 1 of 2;1,5;;0\n\"a;\nb\";-2;oops;0,25\n;4;9;1\n",
    "# t f\n0 1.5\n# a pause\n0.25 -2\n1 4\n",
    "t,f\ns,N\n1700000000.1,1.5\n1700000000.35,-2\n1700000001.1,4\n",
    "0,9,1.5\n0.25,9,-2\n1,9,4\n",
};

START_TEST(logs_as_people_save_them)
{
    double f[3] = {0};
    OK(read_input(f, SAME_LOG[_i], false));
    WITHIN(f[0], 1.5, 0);
    WITHIN(f[1], 0, 1e-8);
    WITHIN(f[2], 4, 1e-8);
}
END_TEST

static const struct {
    const char *log, *message;
    int line;
} BAD_LOGS[] = {
    {"t,f\n0,1\n2,1\n1,1\n", "backwards", 4},
    {"t,f\n0,1\n\n1,n/a\n2,1\n", "'n/a' is not a number", 4},
    {"t,f\n0,oops\n1,1\n2,1\n", "not a number", 2},
    {"0,oops\n1,1\n2,1\n", "not a number", 1},
    {"t,f\n0,1\n1\n2,1\n", "empty", 3},
    {"t,f\n0,1\n#N/A,2\n2,1\n", "not a number", 3},
    {"t,f\n0,1\n1,1e999\n", "not a number", 3},
    {"t,f\n0,1\n0,5,2\n1,1\n", "decimal commas", 3},
    {"t;f\n0;1,5\n1;1.234\n", "ambiguous", 3},
    {"t\tf\n0\t1,234\n1\t2,345\n", "ambiguous", 2},
    {"t,f,F,f\n0,1,1,1\n1,1,1,1\n", "both named", 1},
    {"t,f\n0,1\n1,2\n2,\"3\n3,4\n", "never closed", 4},
    {"t,a,b\n0,1,1\n1,1,1\n", "no column for f", 0},
    {"just words\n", "no rows", 0},
};

START_TEST(bad_logs_name_the_row_and_the_cause)
{
    double f[3];
    ck_assert_int_eq(read_input(f, BAD_LOGS[_i].log, false), MSD_INVALID);
    CONTAINS(problem.message, BAD_LOGS[_i].message);
    ck_assert_int_eq(problem.line, BAD_LOGS[_i].line);
}
END_TEST

START_TEST(units_are_converted_and_skipped_lines_get_a_warning)
{
    double f[3] = {0};
    OK(read_input(f, "My rig\nt (ms),f/kN\n0,1\n750,2\n1000,3\n", true));
    CONTAINS(text_string(&warnings), "title");
    WITHIN(f[1], 1000, 0);
}
END_TEST

START_TEST(tapes_give_derivatives)
{
    const double t = 0.7, h = tanh(t);
    const struct {
        const char *signal;
        double want[3];
    } cases[] = {
        {"t^3 - 1/t", {t * t * t - 1 / t, 3 * t * t + 1 / (t * t), 6 * t - 2 / (t * t * t)}},
        {"exp(-t)*sin(t)", {exp(-t) * sin(t), exp(-t) * (cos(t) - sin(t)), -2 * exp(-t) * cos(t)}},
        {"tanh(t)", {h, 1 - h * h, -2 * h * (1 - h * h)}},
        {"log(sqrt(t)) + step(t - 1)", {log(t) / 2, 0.5 / t, -0.5 / (t * t)}},
        {"abs(cos(pi*t))", {-cos(PI * t), PI * sin(PI * t), PI * PI * cos(PI * t)}},
        {"2^t", {pow(2, t), log(2) * pow(2, t), log(2) * log(2) * pow(2, t)}},
    };
    for (slong i = 0; i < COUNT_OF(cases); i++) {
        input_source f;
        double got[3];
        const drive_entry *entry = drive_of(cases[i].signal)->entries;
        const input_drive drive = {
            entry, {entry->signal->sources, entry->signal->roots[0]}, .limit = INFINITY};
        OK(input_source_init(&f, &drive, false, system_of("1/s"), 0, &problem));
        input_source_latch(&f, t);
        input_source_read(got, &f, t, 2);
        for (int k = 0; k < 3; k++)
            NEAR(got[k], cases[i].want[k], 1e-14);
        input_source_clear(&f);
    }
}
END_TEST

/* Through a gain of 1, the response is the signal itself. */
START_TEST(closed_form_signals_keep_their_values)
{
    msd_system *gain = system_of("param w = 3; 1 + 0*s");
    const double t = 1.3;
    NEAR(msd_response_at(response_of(gain, "t^2*exp(1 - t)*sin(w*t + 2)"), t),
         t * t * exp(1 - t) * sin(3 * t + 2), 1e-14);
    NEAR(msd_response_at(response_of(gain, "cos(t - 1)^3/exp(t) - step(t)"), t),
         pow(cos(t - 1), 3) / exp(t) - 1, 1e-14);
    ck_assert_uint_eq(msd_response_term_count(response_of(gain, "sin(t)^2 + cos(t)^2")), 1);
    WITHIN(msd_response_impulse(response_of(gain, "t - impulse(t)*w/2"), 0), -1.5, 0);
    static const char *const open[] = {"step(sin(t))", "sin(t^2)", "1/t", "t*impulse(t)",
                                       "sqrt(t)"};
    for (slong i = 0; i < COUNT_OF(open); i++) {
        msd_response *response;
        ck_assert_int_eq(
            msd_response_new(&response, gain, drive_of(open[i]), 0, MSD_FROM_INIT, &problem),
            MSD_INVALID);
        CONTAINS(problem.message, "msd-sim");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, logs_as_people_save_them, 0, COUNT_OF(SAME_LOG));
    tcase_add_loop_test(tests, bad_logs_name_the_row_and_the_cause, 0, COUNT_OF(BAD_LOGS));
    tcase_add_test(tests, units_are_converted_and_skipped_lines_get_a_warning);
    tcase_add_test(tests, tapes_give_derivatives);
    tcase_add_test(tests, closed_form_signals_keep_their_values);
}
