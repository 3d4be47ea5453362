/* Fits to logs that are made from closed forms, never by the simulator that the fit uses. */
#include "support.h"

static double gaussian(uint64_t *state)
{
    double radius = sqrt(-2 * log(1 - random_uniform(state)));
    return radius * cos(2 * PI * random_uniform(state));
}

/* m = 2, b = 1.5 and k = 80, pushed with 10 N, at uneven times. The noise is 1% of the final value.
 */
static msd_log *step_log(uint64_t seed, int count)
{
    const double sigma = 0.375, w = sqrt(40 - sigma * sigma);
    text t = {0};
    text_add(&t, "t,f,x\n");
    for (int i = 0; i < count; i++) {
        double time = i ? 10 * (i + 0.8 * random_uniform(&seed)) / count : 0;
        double x = 0.125 * (1 - exp(-sigma * time) * (cos(w * time) + sigma / w * sin(w * time)));
        text_printf(&t, "%.12g,10,%.12g\n", time, x + 0.00125 * gaussian(&seed));
    }
    return log_of(keep(t.data, memory_free));
}

static msd_fit *fit_of(const char *model, const msd_log *log, const char *parameters)
{
    msd_fit *fit;
    OK(msd_fit_new(&fit, model_of(model), log, NULL, parameters, &problem));
    OK(msd_fit_solve(KEEP(fit, fit), &problem));
    return fit;
}

static const char ELEMENTS[] =
    "input f; mass m at x; damper b from x to ground; spring k from x to ground; force f on x";
static const double TRUTH[] = {2, 1.5, 80};

START_TEST(any_start_reaches_the_best_fit)
{
    static const char *const starts[] = {
        "", "param m = 200, b = 0.015, k = 0.8", "param m = 0.02, b = 150, k = 8000",
        "param m = 0.02, b = 0.015, k = 8000", "param m = 2e6, b = 1e-4, k = 1"};
    const char *model = _i < 5 ? ELEMENTS : "input f; m*x'' + b*x' + k*x = f";
    const msd_fit *fit =
        fit_of(string_of("%s; %s", starts[_i % 5], model), step_log((uint64_t)_i, 1000), "m,b,k");
    ck_assert(msd_fit_converged(fit));
    for (size_t k = 0; k < 3; k++)
        NEAR(msd_fit_get(fit, k)->value, TRUTH[k], 0.01);
    NEAR(msd_fit_rms_residual(fit), 0.00125, 0.1);
    ck_assert_str_eq(text_string(&warnings), "");
}
END_TEST

/* One standard error should cover 68% of 300 estimates, and two 95%: allow three sigma. */
START_TEST(standard_errors_cover_the_truth)
{
    int within[2] = {0, 0};
    for (uint64_t seed = 100; seed < 200; seed++) {
        const msd_fit *fit = fit_of(ELEMENTS, step_log(seed, 100), "m,b,k");
        for (size_t k = 0; k < 3; k++)
            for (int sigmas = 1; sigmas <= 2; sigmas++)
                within[sigmas - 1] += fabs(msd_fit_get(fit, k)->value - TRUTH[k]) <=
                                      sigmas * msd_fit_get(fit, k)->std_error;
    }
    WITHIN(within[0] / 300., 0.683, 0.1);
    WITHIN(within[1] / 300., 0.954, 0.045);
}
END_TEST

static msd_log *ring_down(void)
{
    msd_log *log;
    OK(msd_log_read(&log, EXAMPLES "/ring-down.csv", NULL, &problem));
    return KEEP(log, log);
}

static const char FREE_DECAY[] =
    "m*x'' + b*x' + k*x = 0; init x = x0, x' = v0; output y = x + offset";

START_TEST(a_free_decay_cannot_tell_m_b_and_k_apart)
{
    const msd_fit *fit = fit_of(FREE_DECAY, ring_down(), "m,b,k,x0,v0,offset");
    ck_assert(!msd_fit_converged(fit) && isnan(msd_fit_get(fit, 0)->std_error));
    CONTAINS(text_string(&warnings), "parameters m, b, k cannot be told apart");
    NEAR(msd_fit_get(fit, 2)->value / msd_fit_get(fit, 0)->value, 84, 1e-3);
    WITHIN(msd_fit_get(fit, 5)->value, 12, 4 * msd_fit_get(fit, 5)->std_error);
}
END_TEST

START_TEST(a_wrong_model_is_not_passed_off_as_a_fit)
{
    ck_assert(!msd_fit_converged(fit_of("input f; b*x' + k*x = f", step_log(1, 300), "b,k")));
    CONTAINS(text_string(&warnings), "poor");
}
END_TEST

START_TEST(two_masses_from_two_outputs)
{
    static const char model[] =
        "input f; mass M at x; mass m at y; spring k from x to ground; spring c from x to y;"
        "damper b from x to y; force f on x; output x, a = y''";
    static const double truth[] = {300, 40, 9000, 2500, 60};
    const msd_system *system =
        system_of(string_of("param M = 300, m = 40, k = 9000, c = 2500, b = 60; %s", model));
    msd_response *x = response_of(system, "1"), *a;
    OK(msd_response_new_step(&a, system, 0, 1, MSD_FROM_INIT, &problem));
    KEEP(response, a);
    uint64_t state = (uint64_t)_i;
    text t = {0};
    for (int i = 0; i < 500; i++) {
        text_printf(&t, "%g %g ", i / 50., msd_response_at(x, i / 50.) + 1e-6 * gaussian(&state));
        text_printf(&t, "%g 1\n", msd_response_at(a, i / 50.) + 1e-4 * gaussian(&state));
    }
    const msd_fit *fit = fit_of(model, log_of(keep(t.data, memory_free)), "M,m,k,c,b");
    ck_assert(msd_fit_converged(fit));
    for (size_t k = 0; k < 5; k++)
        WITHIN(msd_fit_get(fit, k)->value, truth[k],
               fmin(4 * msd_fit_get(fit, k)->std_error, 0.03 * truth[k]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_start_reaches_the_best_fit, 0, 10);
    tcase_add_test(tests, standard_errors_cover_the_truth);
    tcase_add_test(tests, a_free_decay_cannot_tell_m_b_and_k_apart);
    tcase_add_test(tests, a_wrong_model_is_not_passed_off_as_a_fit);
    tcase_add_loop_test(tests, two_masses_from_two_outputs, 0, 2);
}
