/* Closed forms, their samples and their metrics. */
#include "support.h"

static double complex polynomial_at(const msd_transfer *t, msd_part part, double complex s)
{
    double complex sum = 0;
    for (size_t k = msd_transfer_degree(t, part) + 1; k-- > 0;)
        sum = sum * s + msd_transfer_coefficient_value(t, part, k);
    return sum;
}

START_TEST(partial_fractions_sum_back_to_the_transform)
{
    const char *model = _i % 2 ? random_network((uint64_t)_i, true)
                               : string_of("(s^9 + 1)*(%s)^2", random_stable_ratio((uint64_t)_i));
    const msd_system *system = system_of(model);
    const msd_transfer *transfer = transfer_of(system, 0, 0);
    const msd_response *response = response_of(system, "t");
    const double complex s = 0.3 + 0.9 * I;
    double complex sum = 0;
    double size = 0;
    for (size_t k = msd_response_impulse_count(response); k-- > 0;)
        sum = sum * s + msd_response_impulse(response, k);
    for (size_t i = 0; i < msd_response_term_count(response); i++) {
        const msd_term *t = msd_response_term(response, i);
        double complex part = (t->residue_re + t->residue_im * I) /
                              cpow(s - t->pole_re - t->pole_im * I, (double)t->power);
        ck_assert(part != 0);
        sum += part;
        size += cabs(part);
    }
    double complex want = polynomial_at(transfer, MSD_NUMERATOR, s) /
                          polynomial_at(transfer, MSD_DENOMINATOR, s) / (s * s);
    WITHIN(cabs(sum - want), 0, 1e-13 * (size + cabs(want)));
}
END_TEST

START_TEST(no_digits_are_lost_where_terms_cancel)
{
    msd_response *four = response_of(system_of("1/((s+1)*(s+2)*(s+3)*(s+4))"), "1");
    NEAR(msd_response_at(four, 1e-6), pow(expm1(-1e-6), 4) / 24, 1e-15);
    msd_response *close = response_of(system_of("1/((s + 1)*(s + 1 + 1e-40))"), "impulse(t)");
    NEAR(msd_response_at(close, 2), 2 * exp(-2), 1e-15);
    NEAR(msd_response_at(response_of(system_of("1/(s^2 + 4)"), "sin(2*t)"), 5),
         (sin(10) - 10 * cos(10)) / 8, 1e-15);
    ck_assert_uint_eq(msd_response_term_count(response_of(system_of("1/(s + 1)^5"), "impulse(t)")),
                      1);
}
END_TEST

static const char *const SAMPLED[] = {
    "1/(s^2 + s + 20)",         "1/(s + 1)^6",   "1/((s + 1)*(s + 1.000001))",
    "1/((s + 1e-3)*(s + 1e6))", "s/(s^2 + 100)", "1/(s^2*(s - 1))"};

START_TEST(fast_samples_equal_certified_ones)
{
    enum { TOTAL = 4097, FIRST = 700 };
    msd_response *response = response_of(system_of(SAMPLED[_i]), "1");
    static double whole[TOTAL], part[TOTAL];
    OK(msd_response_sample(whole, response, 32, TOTAL, 0, TOTAL, &problem));
    OK(msd_response_sample(part, response, 32, TOTAL, FIRST, TOTAL - FIRST, &problem));
    for (int i = 0; i < TOTAL; i++) {
        NEAR(whole[i], msd_response_at(response, i / 128.), 1e-10);
        WITHIN(i < FIRST ? whole[i] : part[i - FIRST], whole[i], 0);
    }
}
END_TEST

static const msd_metrics *metrics_of(msd_response *response)
{
    const msd_metrics *m;
    OK(msd_response_metrics(&m, response, 2, &problem));
    return m;
}

static const msd_metrics *step_metrics(const char *model)
{
    return metrics_of(response_of(system_of(model), "1"));
}

START_TEST(second_order_metrics_follow_the_textbook)
{
    static const double zetas[] = {1e-30, 1e-9, 1e-3, 0.3, 0.9, 0.999};
    const double zeta = zetas[_i], damped = sqrt((1 - zeta) * (1 + zeta));
    msd_response *response = response_of(system_of(string_of("1/(s^2 + 2*%g*s + 1)", zeta)), "1");
    const msd_metrics *m = metrics_of(response);
    NEAR(m->peak_time, PI / damped, 1e-12);
    NEAR(m->overshoot, 100 * exp(-PI * zeta / damped), 1e-11);
    WITHIN(m->undershoot, 0, 0);
    /* The last exit is within half a cycle of where the envelope meets the band. */
    double envelope = log(50 / damped) / zeta;
    if (zeta < 0.5)
        WITHIN(m->settling_time, envelope - PI / 2, PI / 2 + 1e-12 * envelope);
    if (zeta > 1e-6)
        NEAR(fabs(msd_response_at(response, m->settling_time) - 1), 0.02, 1e-10);
}
END_TEST

START_TEST(awkward_metrics_worked_by_hand)
{
    const msd_metrics *m = step_metrics("1/((1e-12*s + 1)*(s + 1))");
    NEAR(m->rise_time, log(9), 1e-11);
    NEAR(m->settling_time, log(50), 1e-11);
    ck_assert(isnan(m->peak_time) && m->peak == 1 && m->overshoot == 0);
    m = step_metrics("(1 - s)/(s + 1)^2"); /* 1 - (1 + 2t) exp(-t) */
    NEAR(m->undershoot, 100 * (2 * exp(-0.5) - 1), 1e-12);
    m = step_metrics("(s + 2)/(s + 1)"); /* 2 - exp(-t) */
    NEAR(m->rise_time, log(5), 1e-12);
    m = step_metrics("s/((s + 1e-10)*(s + 1e10))");
    NEAR(m->peak_time, log(1e20) / 1e10, 1e-10);
    ck_assert(m->final == 0 && isnan(m->rise_time) && isnan(m->overshoot));
    m = step_metrics("s/((s + 1)*(s + 1 + 1e-20))"); /* t exp(-t), from residues of 1e20 */
    NEAR(m->peak, exp(-1), 1e-12);
    NEAR(m->peak_time, 1, 1e-12);
    m = step_metrics("1/s");
    ck_assert(m->initial == 0 && isnan(m->final) && isnan(m->peak));
    ck_assert_str_eq(text_string(&warnings), "");
}
END_TEST

START_TEST(metrics_past_the_work_limit_say_so)
{
    const msd_metrics *m = step_metrics("1/((s^2 + 2e-9*s + 1)*(s^2 + 2e-9*s + 4))");
    NEAR(m->peak, 2. / 3, 1e-8); /* 1/4 - cos(t)/3 + cos(2t)/12 at pi */
    ck_assert(isnan(m->undershoot));
    CONTAINS(text_string(&warnings), "work limit");
}
END_TEST

START_TEST(no_sample_contradicts_the_metrics)
{
    enum { COUNT = 200001 };
    static double y[COUNT];
    msd_response *response = response_of(system_of(random_stable_ratio((uint64_t)_i)), "1");
    const msd_metrics *m = metrics_of(response);
    const double until = 2 * fmax(msd_response_span(response), m->settling_time),
                 dt = until / (COUNT - 1);
    OK(msd_response_sample(y, response, until, COUNT, 0, COUNT, &problem));
    double most = 0, least = 0, at_tenth = NAN, at_nine_tenths = NAN, last_out = 0;
    for (int i = 0; i < COUNT; i++) {
        double share = y[i] / m->final;
        most = fmax(most, share);
        least = fmin(least, share);
        at_tenth = isnan(at_tenth) && share >= 0.1 ? i * dt : at_tenth;
        at_nine_tenths = isnan(at_nine_tenths) && share >= 0.9 ? i * dt : at_nine_tenths;
        last_out = fabs(share - 1) > 0.02 ? i * dt : last_out;
    }
    ck_assert(100 * (most - 1) <= m->overshoot + 1e-9 && -100 * least <= m->undershoot + 1e-9);
    WITHIN(m->overshoot, 100 * fmax(most - 1, 0), 1e-3 * (1 + m->overshoot));
    WITHIN(m->undershoot, -100 * least, 1e-3 * (1 + m->undershoot));
    WITHIN(m->rise_time, at_nine_tenths - at_tenth, dt);
    WITHIN(m->settling_time, last_out, dt);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, partial_fractions_sum_back_to_the_transform, 0, 30);
    tcase_add_test(tests, no_digits_are_lost_where_terms_cancel);
    tcase_add_loop_test(tests, fast_samples_equal_certified_ones, 0, COUNT_OF(SAMPLED));
    tcase_add_loop_test(tests, second_order_metrics_follow_the_textbook, 0, 6);
    tcase_add_test(tests, awkward_metrics_worked_by_hand);
    tcase_add_test(tests, metrics_past_the_work_limit_say_so);
    tcase_add_loop_test(tests, no_sample_contradicts_the_metrics, 0, 40);
}
