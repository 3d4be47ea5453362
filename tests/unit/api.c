/* The public interface as a program sees it: arrays in and out, progress, and the getters that the
 * tools' reports do without. */
#include "base/threads.h"
#include "support.h"
#include "system/characteristic.h"
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define OWN(string) ((char *)keep(string, (void (*)(void *))msd_string_free))

static msd_system *symbolic(const char *contents)
{
    msd_system *system;
    OK(msd_system_new_symbolic(&system, model_of(contents), NULL, &problem));
    return KEEP(system, system);
}

static msd_simulation *simulation_of(const msd_model *model, const msd_drive *drive, double dt,
                                     double until)
{
    msd_system *system;
    msd_simulation *s;
    OK(msd_system_new(&system, model, &problem));
    OK(msd_simulation_new(&s, KEEP(system, system), drive, &problem));
    OK(msd_simulation_set_step(s, dt, &problem));
    OK(msd_simulation_set_end(s, until, &problem));
    return KEEP(simulation, s);
}

static msd_table *table_of(const msd_simulation *s)
{
    msd_table *table;
    OK(msd_simulation_run(&table, s, &problem));
    return KEEP(table, table);
}

START_TEST(samples_go_in_and_rows_come_out_as_arrays)
{
    const double times[] = {0, 1, 2}, ramp[] = {0, 2, 4}, gap[] = {0, NAN, 4};
    msd_drive *drive = drive_of(NULL);
    ck_assert_int_eq(msd_drive_add_samples(drive, "f", times, gap, 3, &problem), MSD_INVALID);
    CONTAINS(problem.message, "item 1");
    OK(msd_drive_add_samples(drive, "f", times, ramp, 3, &problem));
    msd_table *table = table_of(simulation_of(model_of("input f; x' = f"), drive, 0.5, 2));
    double values[4 * 3];
    size_t count;
    OK(msd_table_read(values, &count, table, 4, &problem));
    ck_assert_uint_eq(count, 4);
    for (size_t row = 0; row < count; row++)
        WITHIN(values[3 * row + 1], values[3 * row] * values[3 * row], 1e-15);
    OK(msd_table_read(values, &count, table, 4, &problem));
    ck_assert(count == 1 && values[0] == 2);
    ck_assert_str_eq(msd_table_column_name(table, 1), "x");
}
END_TEST

static msd_fit *decay_fit(const msd_model *model)
{
    enum { ROWS = 50 };
    double t[ROWS], x[ROWS];
    for (int k = 0; k < ROWS; k++) {
        t[k] = 20 * k;
        x[k] = 1000 * exp(-3 * 0.02 * k) + 1e-3 * (k % 2 - 0.5);
    }
    msd_log *log;
    msd_fit *fit;
    OK(msd_log_new(&log, (const char *[]){"t (ms)", "x (mm)"}, (const double *[]){t, x}, 2, ROWS,
                   &problem));
    OK(msd_fit_new(&fit, model, KEEP(log, log), NULL, "a", &problem));
    return KEEP(fit, fit);
}

START_TEST(a_log_from_arrays_has_its_units)
{
    msd_fit *fit = decay_fit(model_of("x' = -a*x; init x = 1"));
    OK(msd_fit_solve(fit, &problem));
    ck_assert_uint_eq(msd_fit_count(fit), 1);
    NEAR(msd_fit_get(fit, 0)->value, 3, 1e-5);
    ck_assert(msd_fit_noise_ratio(fit) > 0 && msd_fit_noise_ratio(fit) < 2);
}
END_TEST

START_TEST(matrices_come_from_arrays)
{
    const double mass[] = {1, 0, 0, 1}, springs[] = {2, -1, -1, 2}, lopsided[] = {2, -1, 0, 2};
    const size_t rows[] = {0, 0, 1, 1}, columns[] = {0, 1, 0, 1};
    const char *contents = "mass @M at q; spring @K at q";
    msd_reader *reader = KEEP(reader, msd_reader_new());
    msd_model *model;
    msd_system *system;
    msd_modes *modes;
    msd_reader_set_opener(reader, NULL, NULL);
    msd_reader_add_matrix(reader, "M", mass, 2);
    ck_assert_int_eq(msd_reader_parse(&model, reader, contents, NULL, NULL), MSD_IO);
    msd_reader_add_matrix(reader, "K", lopsided, 2);
    ck_assert_int_eq(msd_reader_parse(&model, reader, contents, NULL, NULL), MSD_INVALID);
    msd_reader_add_sparse_matrix(reader, "K", rows, columns, springs, 4, 2);
    OK(msd_reader_parse(&model, reader, contents, NULL, &problem));
    OK(msd_system_new(&system, KEEP(model, model), &problem));
    OK(msd_modes_new(&modes, KEEP(system, system), &problem));
    NEAR(msd_modes_get(KEEP(modes, modes), 1)->omega, sqrt(3), 1e-15);
    ck_assert_str_eq(msd_modes_node_name(modes, 1), "q2");
    ck_assert(msd_modes_error(modes) < 1e-12);
}
END_TEST

START_TEST(state_space_comes_as_an_array_and_as_formulas)
{
    const size_t first = 0;
    const char *contents = "param k = 6; input f; 2*x'' + 4*x' + k*x = f";
    msd_state_space *ss;
    double a[4];
    OK(msd_state_space_new(&ss, system_of(contents), &first, 1, &first, 1, &problem));
    msd_state_space_values(a, KEEP(state_space, ss), MSD_MATRIX_A);
    ck_assert(msd_state_space_size(ss) == 2 && a[0] == 0 && a[1] == 1 && a[2] == -3 && a[3] == -2);
    ck_assert(msd_state_space_entry_value(ss, MSD_MATRIX_B, 1, 0) == 0.5);
    OK(msd_state_space_new(&ss, symbolic(contents), &first, 1, &first, 1, &problem));
    ck_assert_str_eq(OWN(msd_state_space_state(KEEP(state_space, ss), 1)), "x'");
    ck_assert_str_eq(OWN(msd_state_space_entry(ss, MSD_MATRIX_A, 1, 0)), "-k/2");
}
END_TEST

static const struct {
    const char *model;
    unsigned options;
    double delay;
    msd_guarantee guarantee;
} METHODS[] = {{"input u; x'' + x' + 4*x = -u", MSD_WITH_MARGINS, 0, MSD_PROVED},
               {"input u; x'' + x' + 4*x = -u", MSD_SOLVE_DIRECTLY, 0, MSD_SEARCHED},
               {"input u; x'' + x' + 4*x = -delay(u, 0.3)", MSD_WITH_MARGINS, 0.3, MSD_ESTIMATED}};

START_TEST(each_frequency_method_says_what_it_guarantees)
{
    const double omega[] = {0.5, 2, 30};
    double complex values[3];
    const msd_system *system = system_of(METHODS[_i].model);
    msd_frequency *f;
    OK(msd_frequency_new(&f, system, 0, 0, METHODS[_i].options, &problem));
    ck_assert_int_eq(msd_frequency_guarantee(KEEP(frequency, f)), METHODS[_i].guarantee);
    ck_assert(msd_system_has_delay(system) == (METHODS[_i].delay > 0));
    msd_frequency_sample((double *)values, f, omega, 3);
    for (int k = 0; k < 3; k++) {
        const double complex s = I * omega[k];
        WITHIN(cabs(values[k] * (s * s + s + 4) + cexp(-METHODS[_i].delay * s)), 0, 1e-14);
    }
    if (METHODS[_i].guarantee == MSD_SEARCHED)
        ck_assert(msd_frequency_searched_to(f) > 2);
    else
        NEAR(msd_frequency_gain_margin_at_zero(f), 4, 1e-15);
}
END_TEST

START_TEST(a_simulation_counts_its_steps_and_events)
{
    msd_simulation *s = simulation_of(model_of("x' = -x; init x = 1"), NULL, 0.1, 1);
    double values[2 * 11];
    size_t count;
    OK(msd_simulation_set_method(s, MSD_RK4, &problem));
    msd_table *table = table_of(s);
    OK(msd_table_read(values, &count, table, 11, &problem));
    const msd_counts *counts = msd_table_counts(table);
    ck_assert(counts->steps == 10 && counts->guarantee == MSD_UNCHECKED);
    /* It lands at t = 1, 2 and 2.5. */
    table = table_of(simulation_of(
        model_of("mass 1 at x; gravity 10; stop rigid from x to ground gap 5 restitution 0.5"),
        NULL, 2.6, 2.6));
    OK(msd_table_read(values, &count, table, 11, &problem));
    counts = msd_table_counts(table);
    ck_assert_str_eq(counts->method, "adaptive");
    ck_assert(counts->events == 3 && counts->steps >= 3 && counts->guarantee == MSD_ESTIMATED);
}
END_TEST

typedef struct {
    const char *job;
    bool goes_on;
} watcher;

static bool watch(const char *job, double done, void *data)
{
    watcher *w = data;
    w->job = done < 0 || done > 1 ? "out of range" : job;
    return w->goes_on;
}

static msd_status read_all(msd_table *table)
{
    const double *row;
    msd_status status;
    while (!(status = msd_table_next(&row, table, &problem)) && row)
        continue;
    return status;
}

enum { ROWS, SUMMARY, NONLINEAR, SWEEP, TUNE, FIT, ORBITS, SEARCH, JOBS };

static msd_status run_study(int job, const msd_model *model)
{
    msd_sweep *sweep = KEEP(sweep, msd_sweep_new(model));
    msd_tune *tune = KEEP(tune, msd_tune_new(model));
    msd_table *table;
    OK(msd_sweep_vary(sweep, "a", "1", "2", 300, MSD_LINEAR, &problem));
    OK(msd_tune_vary(tune, "a", "1", "2", &problem));
    OK(msd_tune_minimize(tune, "(a - 1.5)^2", &problem));
    OK(msd_sweep_run(&table, sweep, &problem));
    KEEP(table, table);
    const msd_status status = job == SWEEP ? read_all(table) : msd_tune_solve(tune, &problem);
    if (!status && job == TUNE)
        NEAR(msd_tune_value(tune, 0), 1.5, 1e-6);
    return status;
}

static msd_status run_job(int job, const msd_model *model)
{
    msd_system *system;
    msd_summary *summary = NULL;
    msd_frequency *frequency = NULL;
    msd_orbits *orbits = NULL;
    OK(msd_system_new(&system, model, &problem));
    KEEP(system, system);
    const msd_status status =
        job == ROWS                   ? read_all(table_of(simulation_of(model, NULL, 0.1, 1)))
        : job == SWEEP || job == TUNE ? run_study(job, model)
        : job == FIT                  ? msd_fit_solve(decay_fit(model), &problem)
        : job == ORBITS               ? msd_orbits_new(&orbits, system, 0, 0.1, 0.5, 2, &problem)
        : job == SEARCH
            ? msd_frequency_new(&frequency, system, 0, 0, MSD_SOLVE_DIRECTLY, &problem)
            : msd_summary_new(&summary, simulation_of(model, NULL, 0.1, 1), 0, &problem);
    msd_summary_free(summary);
    msd_frequency_free(frequency);
    msd_orbits_free(orbits);
    return status;
}

START_TEST(every_long_job_reports_and_can_be_cancelled)
{
    static const char *const names[JOBS] = {
        "making rows", "simulating", "simulating", "sweeping",
        "tuning",      "fitting",    NULL,         "searching the response"};
    msd_model *model =
        model_of(_i == FIT                         ? "param a = 1; x' = -a*x; init x = 1"
                 : _i == NONLINEAR || _i == ORBITS ? "input f; x'' + x' + x + x^3 = f"
                                                   : "param a = 1; input f; x'' + x' + a*x = f");
    watcher w = {"", false};
    msd_model_on_progress(model, watch, &w);
    ck_assert_int_eq(run_job(_i, model), MSD_CANCELLED);
    ck_assert_int_eq(problem.status, MSD_CANCELLED);
    if (names[_i])
        ck_assert_str_eq(w.job, names[_i]);
    w.goes_on = true;
    OK(run_job(_i, model));
}
END_TEST

/* Each stage is stopped in turn, and then the same system must give the static deflection. */
static bool stop_at(const char *job, double done, void *stage)
{
    (void)done;
    return strcmp(job, *(const char **)stage) != 0;
}

START_TEST(exact_algebra_can_be_cancelled_and_done_again)
{
    const char *stage = (const char *[]){"eliminating", "finding roots", "finding residues"}[_i];
    msd_model *model = model_of(string_of(
        "input f; output x1; force f on x1; for i in 1..64; mass i at x[i]; spring 1 from x[i] to "
        "ground\n"
        "damper 1 from x[i] to ground; end; for i in 2..64; damper 1 from x[i] to x[i-1]; end\n"
        "for i in %d..64; damper 1 from x[i] to x[i-8]; end",
        _i ? 65 : 9));
    msd_system *system;
    msd_response *response;
    const root_set *poles;
    OK(msd_system_new(&system, model, &problem));
    KEEP(system, system);
    if (_i == 2)
        OK(system_poles(&poles, system, &problem));
    msd_model_on_progress(system->model, stop_at, &stage);
    system->binding.ring.progress = progress_share(system->model->progress);
    ck_assert_int_eq(msd_response_new_step(&response, system, 0, 0, 0, &problem), MSD_CANCELLED);
    stage = "";
    OK(msd_response_new_step(&response, system, 0, 0, 0, &problem));
    NEAR(msd_response_at(KEEP(response, response), 1e5), 1, 1e-12);
}
END_TEST

static void count_inside(void *most)
{
    atomic_fetch_add((atomic_size_t *)most, thread_count(8));
}

START_TEST(threads_can_be_capped_and_never_nest)
{
    atomic_size_t total = 0;
    msd_limit_threads(3);
    work_in_parallel(count_inside, &total, thread_count(8));
    ck_assert(total == 3 && thread_count(8) == 3);
    msd_limit_threads(0);
    ck_assert_uint_eq(thread_count(8), 8);
}
END_TEST

START_TEST(a_model_comes_from_a_stream)
{
    msd_model *model;
    char contents[] = "param k = 3; 1/(s + k)";
    FILE *stream = fmemopen(contents, strlen(contents), "r");
    OK(msd_model_read_stream(&model, stream, "memory", &problem));
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert(msd_model_parameter_value(KEEP(model, model), 0) == 3);
}
END_TEST

START_TEST(a_response_gives_its_parts)
{
    const msd_system *system = system_of("(s + 3)/(s + 1)");
    msd_poles *poles;
    OK(msd_poles_new_transfer(&poles, transfer_of(system, 0, 0), true, &problem));
    ck_assert(msd_poles_zero_count(KEEP(poles, poles)) == 1 &&
              msd_poles_get_zero(poles, 0)->re == -3);
    const msd_response *response = response_of(system, "sin(t)");
    ck_assert_uint_eq(msd_response_steady_count(response), 1);
    NEAR(msd_response_steady(response, 0)->amplitude, sqrt(5), 1e-15);
    response = response_of(system_of("1/(s + 2)"), "impulse(t)");
    ck_assert_str_eq(OWN(msd_response_formula(response)), "exp(-2*t)");
    const msd_exact_form *exact = KEEP(exact_form, msd_response_short_form(response));
    ck_assert(msd_exact_form_fraction_count(exact) == 1 && msd_exact_form_case_count(exact) == 1);
    ck_assert_str_eq(msd_exact_form_fraction(exact, 0), "1/(s + 2)");
    ck_assert_str_eq(msd_exact_form_case(exact, 0)->formula, "exp(-2*t)");
    ck_assert_str_eq(msd_system_output_name(system, 0), "y");
}
END_TEST

START_TEST(a_locus_gives_its_landmarks)
{
    msd_locus *locus;
    OK(msd_locus_new(&locus, model_of("s*(s + 1)*(s + 2) + K = 0"), "K", &problem));
    ck_assert_uint_eq(msd_locus_count(KEEP(locus, locus), MSD_BREAKAWAY), 1);
    NEAR(msd_locus_get(locus, MSD_BREAKAWAY, 0)->re, 1 / sqrt(3) - 1, 1e-15);
    ck_assert(msd_locus_centre(locus) == -1 && msd_locus_asymptote_count(locus) == 3);
    for (size_t k = 0; k < 3; k++)
        WITHIN(cos(3 * msd_locus_asymptote(locus, k) * PI / 180), -1, 1e-15);
}
END_TEST

START_TEST(symbolic_results_give_their_formulas)
{
    msd_mode_formulas *formulas;
    msd_general_verdict *general;
    OK(msd_mode_formulas_new(&formulas, symbolic("mass m at x; spring k from x to ground"),
                             &problem));
    ck_assert_str_eq(
        OWN(msd_mode_formulas_entry(KEEP(mode_formulas, formulas), MSD_STIFFNESS, 0, 0)), "k");
    ck_assert_str_eq(OWN(msd_mode_formulas_omega_squared(formulas, 0)), "k/m");
    OK(msd_general_verdict_new(&general, symbolic("mass m at x; damper b from x to ground"),
                               &problem));
    ck_assert_uint_eq(msd_general_verdict_at_zero(KEEP(general_verdict, general)), 1);
}
END_TEST

START_TEST(a_nonlinear_model_gives_its_rest_and_its_summary)
{
    msd_model *model = model_of("x' + x^3 = 8");
    msd_system *system;
    msd_summary *summary;
    OK(msd_summary_new(&summary, simulation_of(model, NULL, 1, 1), 0, &problem));
    ck_assert_uint_eq(msd_summary_count(KEEP(summary, summary)), 1);
    ck_assert_str_eq(msd_summary_name(summary, 0), "x");
    msd_model_linearize(model, NULL);
    OK(msd_system_new(&system, model, &problem));
    ck_assert(msd_system_operating_point(KEEP(system, system), 0) == 2);
    ck_assert_str_eq(msd_contact_state_name(MSD_STICK), "stick");
}
END_TEST

START_TEST(a_job_that_would_not_fit_in_memory_fails_with_a_status)
{
    const msd_system *chain =
        system_of("input x0; for i in 1..1500; mass 1 at x[i]; spring 1 from x[i] to x[i-1]; end");
    struct rlimit old;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &old), 0);
    char size[64] = "";
    FILE *status = fopen("/proc/self/statm", "r");
    ck_assert(status && fgets(size, sizeof size, status) && !fclose(status));
    const rlim_t used = strtoul(size, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    /* A sanitizer maps terabytes, and ends the program itself when memory runs out. */
    if (used >> 40)
        return;
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){used + (60 << 20), old.rlim_max}), 0);
    msd_modes *modes;
    msd_stepper *stepper;
    const msd_status of_modes = msd_modes_new(&modes, chain, NULL),
                     of_stepper = msd_stepper_new(&stepper, chain, &problem);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &old), 0);
    ck_assert_int_eq(of_modes, MSD_NO_MEMORY);
    ck_assert_int_eq(of_stepper, MSD_NO_MEMORY);
    CONTAINS(problem.message, "time stepping would need");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, samples_go_in_and_rows_come_out_as_arrays);
    tcase_add_test(tests, a_log_from_arrays_has_its_units);
    tcase_add_test(tests, matrices_come_from_arrays);
    tcase_add_test(tests, state_space_comes_as_an_array_and_as_formulas);
    tcase_add_loop_test(tests, each_frequency_method_says_what_it_guarantees, 0, COUNT_OF(METHODS));
    tcase_add_test(tests, a_simulation_counts_its_steps_and_events);
    tcase_add_loop_test(tests, every_long_job_reports_and_can_be_cancelled, 0, JOBS);
    tcase_add_loop_test(tests, exact_algebra_can_be_cancelled_and_done_again, 0, 3);
    tcase_add_test(tests, threads_can_be_capped_and_never_nest);
    tcase_add_test(tests, a_job_that_would_not_fit_in_memory_fails_with_a_status);
    tcase_add_test(tests, a_model_comes_from_a_stream);
    tcase_add_test(tests, a_response_gives_its_parts);
    tcase_add_test(tests, a_locus_gives_its_landmarks);
    tcase_add_test(tests, symbolic_results_give_their_formulas);
    tcase_add_test(tests, a_nonlinear_model_gives_its_rest_and_its_summary);
}
