/* Frequency response and modes. */
#include "support.h"

static msd_frequency *frequency_of(const char *model)
{
    msd_frequency *f;
    OK(msd_frequency_new(&f, system_of(model), 0, 0, MSD_WITH_MARGINS, &problem));
    return KEEP(frequency, f);
}

static double phase_at(const char *model, double omega)
{
    double phase;
    msd_frequency_at(frequency_of(model), omega, NULL, NULL, NULL, &phase);
    return phase;
}

START_TEST(no_sampled_gain_exceeds_the_peak)
{
    const msd_frequency *f = frequency_of(random_stable_ratio((uint64_t)_i));
    const msd_gains *g = msd_frequency_gains(f);
    double gain, phase, last_phase = NAN, most = 0;
    for (int k = -600; k <= 600; k++) {
        double omega = pow(10, k / 200.);
        msd_frequency_at(f, omega, NULL, NULL, &gain, &phase);
        most = fmax(most, gain);
        ck_assert(!(fabs(phase - last_phase) > 90));
        ck_assert(!(omega < g->bandwidth) || gain > fabs(g->dc_gain) / sqrt(2));
        last_phase = phase;
    }
    ck_assert(most <= g->peak_gain * (1 + 1e-15));
    msd_frequency_at(f, g->peak_omega, NULL, NULL, &gain, NULL);
    NEAR(gain, g->peak_gain, 1e-14);
    msd_frequency_at(f, g->bandwidth, NULL, NULL, &gain, NULL);
    NEAR(gain, fabs(g->dc_gain) / sqrt(2), 1e-12);
}
END_TEST

START_TEST(the_grid_takes_in_a_sharp_resonance_and_antiresonance)
{
    const msd_frequency *f = frequency_of("(s^2 + 1e-9*s + 7)/(s^2 + 1e-9*s + 3)");
    double gain, most = 0, least = INFINITY;
    for (size_t i = 0; i < msd_frequency_grid_count(f); i++) {
        msd_frequency_at(f, msd_frequency_grid(f)[i], NULL, NULL, &gain, NULL);
        most = fmax(most, gain);
        least = fmin(least, gain);
    }
    NEAR(most, 4e9 / sqrt(3), 1e-6);
    NEAR(least, sqrt(7) / 4e9, 1e-6);
}
END_TEST

START_TEST(phase_is_continuous_from_zero)
{
    WITHIN(phase_at("1/s^3", 1), -270, 0);
    WITHIN(phase_at("-1/(s + 1)", 1), -225, 1e-12);
    WITHIN(phase_at("1/(s - 1)", 1), -135, 1e-12);
    WITHIN(phase_at("1/(s^2 + 1)", 1), -90, 0);
    WITHIN(phase_at("(s^2 + 9)/(s^2 + 1)^2", 2), -360, 0);
    WITHIN(phase_at("(1 - s)/(s + 1)^99", 1), -4500, 1e-9);
    double gain;
    msd_frequency_at(frequency_of("1/(s^2 + s/10 + 1)^30"), 1, NULL, NULL, &gain, NULL);
    NEAR(gain, 1e30, 1e-15);
}
END_TEST

START_TEST(margins_worked_by_hand)
{
    const msd_frequency *f = frequency_of("4/(s + 1)^3");
    const double crossover = sqrt(cbrt(16) - 1);
    NEAR(msd_frequency_margin(f, MSD_GAIN_MARGIN, 0)->omega, sqrt(3), 1e-15);
    NEAR(msd_frequency_margin(f, MSD_GAIN_MARGIN, 0)->margin, 2, 1e-15);
    NEAR(msd_frequency_margin(f, MSD_PHASE_MARGIN, 0)->margin, 180 - 3 * atan(crossover) * 180 / PI,
         1e-13);
    ck_assert_int_eq(msd_frequency_closed_loop(f), MSD_STABLE);
    ck_assert_int_eq(msd_frequency_closed_loop(frequency_of("8/(s + 1)^3")), MSD_MARGINAL);
    ck_assert_int_eq(msd_frequency_closed_loop(frequency_of("9/(s + 1)^3")), MSD_UNSTABLE);
    ck_assert_uint_eq(msd_frequency_margin_count(frequency_of("2/(s*(s^2 + 1))"), MSD_GAIN_MARGIN),
                      0);
}
END_TEST

static msd_modes *modes_of(const msd_system *system)
{
    msd_modes *modes;
    OK(msd_modes_new(&modes, system, &problem));
    return KEEP(modes, modes);
}

/* At a point that has mass, the static flexibility is the sum of shape^2/omega^2. */
START_TEST(modes_match_the_poles_and_the_static_gain)
{
    const msd_system *system = system_of(random_network((uint64_t)_i, false));
    const msd_modes *modes = modes_of(system);
    const msd_poles *poles = poles_of(system);
    const msd_transfer *t = transfer_of(system, 0, 0);
    double flexibility = 0;
    ck_assert_uint_eq(2 * msd_modes_count(modes), msd_poles_count(poles));
    for (size_t k = 0; k < msd_modes_count(modes); k++) {
        const msd_mode *mode = msd_modes_get(modes, k);
        NEAR(mode->omega, msd_poles_get(poles, 2 * k)->omega, 1e-13);
        flexibility += pow(mode->shape[0] / mode->omega, 2);
    }
    NEAR(flexibility,
         msd_transfer_coefficient_value(t, MSD_NUMERATOR, 0) /
             msd_transfer_coefficient_value(t, MSD_DENOMINATOR, 0),
         1e-12);
}
END_TEST

START_TEST(rigid_massless_and_stiff_modes)
{
    const msd_modes *m = modes_of(system_of(
        "mass 2 at x; node z; mass 1 at y; spring 40 from x to z; spring 40 from z to y"));
    ck_assert(msd_modes_count(m) == 2 && msd_modes_get(m, 0)->omega == 0);
    NEAR(msd_modes_get(m, 0)->effective_mass, 3, 1e-14);
    NEAR(msd_modes_get(m, 1)->omega, sqrt(30), 1e-14);
    NEAR(msd_modes_get(m, 1)->shape[1], 0.5 / sqrt(6), 1e-14);
    m = modes_of(
        system_of("mass 1 at x; mass 1 at y; spring 1e24 from x to y; spring 2 from x to ground"));
    NEAR(msd_modes_get(m, 0)->omega, 1, 1e-14);
    ck_assert(msd_modes_are_coupled(modes_of(example("quarter-car"))));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_sampled_gain_exceeds_the_peak, 0, 20);
    tcase_add_test(tests, the_grid_takes_in_a_sharp_resonance_and_antiresonance);
    tcase_add_test(tests, phase_is_continuous_from_zero);
    tcase_add_test(tests, margins_worked_by_hand);
    tcase_add_loop_test(tests, modes_match_the_poles_and_the_static_gain, 0, 20);
    tcase_add_test(tests, rigid_massless_and_stiff_modes);
}
