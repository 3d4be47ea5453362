/* Random vibration, delays, response spectra and tuning, each against another road. */
#include "support.h"

#include <lapacke.h>

static msd_frequency *frequency_of(const char *contents, bool margins)
{
    const msd_system *system = system_of(contents);
    msd_frequency *f;
    OK(msd_frequency_new(&f, system, 0, 0, margins ? MSD_WITH_MARGINS : 0, &problem));
    return KEEP(frequency, f);
}

static double rms_of(const char *contents, const char *density, const char **reason)
{
    double rms;
    OK(msd_frequency_rms(&rms, reason, frequency_of(contents, false),
                         KEEP(spectrum, msd_spectrum_new(density)), &problem));
    return rms;
}

/* A P + P A^T + B B^T/2 = 0, for a unit one-sided density per Hz. */
START_TEST(rms_agrees_with_a_lyapunov_solution)
{
    enum { N = 4, CELLS = N * N };
    uint64_t seed = (uint64_t)_i;
    double a[N][N], kronecker[CELLS * CELLS] = {0}, p[CELLS] = {-0.5};
    text model = {0};
    text_add(&model, "input u; output x3");
    for (int i = 0; i < N; i++) {
        text_printf(&model, "; x%d' = %d*u", i, i == 0);
        for (int j = 0; j < N; j++) {
            a[i][j] = j < i ? -a[j][i] : j > i ? draw(&seed, 1, 40) : -draw(&seed, 1, 99) / 1000.;
            text_printf(&model, " + (%g)*x%d", a[i][j], j);
        }
    }
    for (int row = 0; row < CELLS; row++)
        for (int k = 0; k < N; k++) {
            kronecker[row * CELLS + k * N + row % N] += a[row / N][k];
            kronecker[row * CELLS + row / N * N + k] += a[row % N][k];
        }
    ck_assert_int_eq(
        LAPACKE_dgesv(LAPACK_ROW_MAJOR, CELLS, 1, kronecker, CELLS, (lapack_int[CELLS]){0}, p, 1),
        0);
    NEAR(rms_of(model.data, "1", NULL), sqrt(p[CELLS - 1]), 1e-9);
    text_clear(&model);
}

START_TEST(no_resonance_is_too_sharp)
{
    const double b = pow(10, -3 * _i);
    NEAR(rms_of(string_of("1/(2*s^2 + %g*s + 7)", b), "3", NULL), sqrt(3 / (4 * b * 7)), 1e-9);
}

START_TEST(an_infinite_rms_says_why)
{
    static const char *const cases[][3] = {{"1/(s^2 + 1)", "1", "no damping"},
                                           {"1/(s - 1)", "1", "unstable"},
                                           {"s/(s + 1)", "1", "upper end"},
                                           {"1/(s + 1)", "road(A, 1)", "lower end"}};
    const char *reason;
    ck_assert(isinf(rms_of(cases[_i][0], cases[_i][1], &reason)));
    CONTAINS(reason, cases[_i][2]);
}

static double peak_between(const msd_system *system, double from, double until)
{
    msd_simulation *s;
    msd_summary *summary;
    OK(msd_simulation_new(&s, system, drive_of("pulse(t, 1)"), &problem));
    OK(msd_simulation_set_end(KEEP(simulation, s), until, &problem));
    OK(msd_summary_new(&summary, s, from, &problem));
    return msd_summary_get(KEEP(summary, summary), 0)->peak;
}

START_TEST(a_delay_verdict_agrees_with_simulation)
{
    uint64_t seed = (uint64_t)_i;
    const char *plant =
        string_of("%g*(s + %d)/((s + 1)*(s^2 + %g*s + %d))", draw(&seed, 2, 40) / 10.,
                  draw(&seed, 1, 4), draw(&seed, 2, 20) / 10., draw(&seed, 1, 9));
    const double late = draw(&seed, 1, 30) / 10.;
    const msd_verdict verdict =
        msd_frequency_closed_loop(frequency_of(string_of("exp(-%g*s)*%s", late, plant), true));
    const msd_system *closed =
        system_of(string_of("input r; var y; y = %s*delay(r - y, %g)", plant, late));
    const double early = peak_between(closed, 0, 40), last = peak_between(closed, 260, 300);
    ck_assert_int_eq(verdict, last > early ? MSD_UNSTABLE : MSD_STABLE);
}

START_TEST(the_delay_margin_is_where_the_verdict_changes)
{
    NEAR(msd_frequency_delay_margin(frequency_of("2/s", true)), PI / 4, 1e-13);
    const double margin =
        msd_frequency_delay_margin(frequency_of("exp(-0.1*s)*3/(s^2 + s + 1)", true));
    for (int side = -1; side <= 1; side += 2)
        ck_assert_int_eq(
            msd_frequency_closed_loop(frequency_of(
                string_of("exp(-%.15g*s)*3/(s^2 + s + 1)", 0.1 + margin + side * 1e-7), true)),
            side < 0 ? MSD_STABLE : MSD_UNSTABLE);
}

START_TEST(a_loop_with_a_delay_inside_has_its_exact_response)
{
    const msd_frequency *f = frequency_of("input u; x' = u - delay(x, 1)", false);
    double re, im, highest = 0;
    for (int k = 0; k < 4000; k++) {
        const double omega = k / 1000.;
        const double complex want = 1 / (I * omega + cexp(-I * omega));
        highest = fmax(highest, cabs(want));
        if (k % 500)
            continue;
        msd_frequency_at(f, omega, &re, &im, NULL, NULL);
        WITHIN(cabs(re + I * im - want), 0, 1e-14);
    }
    NEAR(msd_frequency_gains(f)->peak_gain, highest, 1e-5);
}

START_TEST(a_spectrum_has_the_peaks_of_a_summary)
{
    static const char *const models[] = {"param w = 2*pi/T; input a; x'' + 0.1*w*x' + w^2*x = -a",
                                         "input a; x'' + x'/T + 300*x/T = -a; output y = x''"};
    uint64_t seed = 3;
    text rows = {0};
    for (int k = 0; k < 60; k++)
        text_printf(&rows, "%g,%d\n", 0.05 * k + (k > 30 ? 0.01 * (k % 3) : 0), draw(&seed, -9, 9));
    text_add(&rows, "3.1,0\n");
    msd_drive *drive = KEEP(drive, msd_drive_new());
    msd_drive_add_log(drive, NULL, log_of(rows.data), NULL);
    msd_drive_set_hold(drive, _i / 2);
    text_clear(&rows);
    msd_model *model = model_of(models[_i % 2]);
    msd_sweep *sweep = KEEP(sweep, msd_sweep_new(model));
    msd_table *table;
    msd_scenario_set_drive(msd_sweep_scenario(sweep), drive);
    OK(msd_sweep_vary(sweep, "T", "0.02", "5", 5, MSD_LOGARITHMIC, &problem));
    OK(msd_sweep_measure(sweep, "max", &problem));
    OK(msd_sweep_measure(sweep, "min + 2*final", &problem));
    OK(msd_sweep_run(&table, sweep, &problem));
    const double *found = rows_of(table);
    for (const double *row = found; row < found + 15; row += 3) {
        msd_system *system;
        msd_simulation *s;
        msd_summary *summary;
        OK(msd_model_set_value(model, "T", row[0], &problem));
        OK(msd_system_new(&system, model, &problem));
        OK(msd_simulation_new(&s, KEEP(system, system), drive, &problem));
        OK(msd_summary_new(&summary, KEEP(simulation, s), 0, &problem));
        const msd_statistics *want = msd_summary_get(KEEP(summary, summary), 0);
        WITHIN(row[1], want->max, 1e-9 * want->peak);
        WITHIN(row[2], want->min + 2 * want->final, 1e-9 * want->peak);
    }
}

START_TEST(no_point_of_a_sweep_beats_a_tuning)
{
    uint64_t seed = (uint64_t)_i;
    const msd_model *model =
        model_of(string_of("input f; x'' + 0.0%d*x' + x + k*(x - y) + b*(x' - y') = f; 0.%d*y'' + "
                           "k*(y - x) + b*(y' - x') = 0; output x, gap = y - x",
                           draw(&seed, 1, 9), draw(&seed, 1, 4)));
    const double limit = draw(&seed, 6, 14);
    msd_tune *tune = KEEP(tune, msd_tune_new(model));
    msd_sweep *sweep = KEEP(sweep, msd_sweep_new(model));
    msd_table *table;
    for (int k = 0; k < 2; k++) {
        OK(msd_tune_vary(tune, k ? "k" : "b", "0.01", "0.6", &problem));
        OK(msd_sweep_vary(sweep, k ? "k" : "b", "0.01", "0.6", 30, MSD_LOGARITHMIC, &problem));
        OK(msd_sweep_measure(sweep, k ? "peak_gain(gap)" : "peak_gain(x)", &problem));
    }
    OK(msd_tune_minimize(tune, "peak_gain(x)", &problem));
    OK(msd_tune_constrain(tune, string_of("peak_gain(gap) < %g", limit), &problem));
    OK(msd_tune_solve(tune, &problem));
    ck_assert(msd_tune_is_feasible(tune) && msd_tune_constraint(tune, 0)->value <= limit);
    OK(msd_sweep_run(&table, sweep, &problem));
    const double *rows = rows_of(table);
    for (const double *row = rows; row < rows + 3600; row += 4)
        ck_assert(row[3] > limit || row[2] >= msd_tune_objective(tune));
}

/* A sweep takes the RMS from formulas in its parameters, and msd_frequency_rms from one design. */
START_TEST(a_swept_rms_is_that_of_each_design)
{
    static const char *const spectra[] = {"2", "2*v", "road(C, 20)"};
    msd_model *model = model_of(
        string_of("param v = 1; %s; spring v from x1 to ground; damper v/9 from x1 to ground",
                  random_network((uint64_t)_i, true)));
    msd_sweep *sweep = KEEP(sweep, msd_sweep_new(model));
    msd_spectrum *spectrum = KEEP(spectrum, msd_spectrum_new(spectra[_i % 3]));
    msd_table *table;
    OK(msd_spectrum_set_band(spectrum, 0.1, 50, &problem));
    OK(msd_scenario_add_spectrum(msd_sweep_scenario(sweep), NULL, spectrum, &problem));
    OK(msd_sweep_vary(sweep, "v", "1", "7", 3, MSD_LINEAR, &problem));
    OK(msd_sweep_measure(sweep, "random_rms", &problem));
    OK(msd_sweep_run(&table, sweep, &problem));
    const double *rows = rows_of(table);
    for (const double *row = rows; row < rows + 6; row += 2) {
        msd_system *system;
        msd_frequency *f;
        double rms;
        OK(msd_model_set_value(model, "v", row[0], &problem));
        OK(msd_system_new(&system, model, &problem));
        OK(msd_frequency_new(&f, KEEP(system, system), 0, 0, 0, &problem));
        OK(msd_frequency_rms(&rms, NULL, KEEP(frequency, f), spectrum, &problem));
        NEAR(row[1], rms, 1e-10);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_swept_rms_is_that_of_each_design, 0, 9);
    tcase_add_loop_test(tests, rms_agrees_with_a_lyapunov_solution, 0, 6);
    tcase_add_loop_test(tests, no_resonance_is_too_sharp, 0, 6);
    tcase_add_loop_test(tests, an_infinite_rms_says_why, 0, 4);
    tcase_add_loop_test(tests, a_delay_verdict_agrees_with_simulation, 0, 10);
    tcase_add_test(tests, the_delay_margin_is_where_the_verdict_changes);
    tcase_add_test(tests, a_loop_with_a_delay_inside_has_its_exact_response);
    tcase_add_loop_test(tests, a_spectrum_has_the_peaks_of_a_summary, 0, 4);
    tcase_add_loop_test(tests, no_point_of_a_sweep_beats_a_tuning, 0, 3);
}
