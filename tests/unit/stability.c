/* Transfer functions, verdicts, Routh tables, conditions and ranges. */
#include "support.h"

#include "analysis/stability/routh.h"

START_TEST(networks_are_reciprocal)
{
    const msd_system *system = system_of(random_network((uint64_t)_i, true));
    const char *one_way = keep(msd_transfer_formula(transfer_of(system, 0, 1)), memory_free);
    ck_assert_str_eq(one_way,
                     (char *)keep(msd_transfer_formula(transfer_of(system, 1, 0)), memory_free));
    ck_assert_str_ne(one_way, "0");
}
END_TEST

START_TEST(passive_networks_have_no_pole_on_the_right)
{
    const msd_poles *damped = poles_of(system_of(random_network((uint64_t)_i, true)));
    ck_assert_uint_eq(msd_poles_on_side(damped, MSD_RIGHT), 0);
    ck_assert_uint_gt(msd_poles_on_side(damped, MSD_LEFT), 0);
    const msd_poles *undamped = poles_of(system_of(random_network((uint64_t)_i, false)));
    ck_assert_int_eq(msd_poles_verdict(undamped), MSD_MARGINAL);
    for (size_t i = 0; i < msd_poles_count(undamped); i++)
        ck_assert(msd_poles_get(undamped, i)->re == 0);
}
END_TEST

static const struct {
    const char *model;
    msd_verdict verdict;
    size_t left, axis, right;
} VERDICTS[] = {
    {"1/(s^2 + 1e-30*s + 1)", MSD_STABLE, 2, 0, 0},
    {"1/(s^2 - 1e-400*s + 1)", MSD_UNSTABLE, 0, 0, 2},
    {"1/(s^3 + s^2 + s + 1)", MSD_MARGINAL, 1, 2, 0},
    {"1/((s^2 + 1)^2*(s + 1))", MSD_UNSTABLE, 1, 4, 0},
    {"1/((s^2 + 1)*(s^2 + 1 + 1e-40))", MSD_MARGINAL, 0, 4, 0},
    {"1/(s^4 + 1)", MSD_UNSTABLE, 2, 0, 2},
    {"1/(s^5 + 2*s^4 + 2*s^3 + 4*s^2 + 11*s + 10)", MSD_UNSTABLE, 3, 0, 2},
    {"1/(s^6 + s^5 + 3*s^4 + 3*s^3 + 3*s^2 + 2*s + 1)", MSD_UNSTABLE, 2, 2, 2},
    {"x'' + 2*x = 0; y'' + 2*y = 0", MSD_MARGINAL, 0, 4, 0},
    {"x'' + 2*x = y; y'' + 2*y = 0", MSD_UNSTABLE, 0, 4, 0},
    {"x' = 0; y' = 0", MSD_MARGINAL, 0, 2, 0},
    {"mass 1 at x", MSD_UNSTABLE, 0, 2, 0},
    {"input u; x' = -x + u; w' = w; output x", MSD_UNSTABLE, 1, 0, 1},
    {"1/(s + 1)^40", MSD_STABLE, 40, 0, 0},
};

START_TEST(verdicts_and_routh_counts_are_exact)
{
    const msd_system *system = system_of(VERDICTS[_i].model);
    const msd_poles *poles = poles_of(system);
    ck_assert_int_eq(msd_poles_verdict(poles), VERDICTS[_i].verdict);
    ck_assert_uint_eq(msd_poles_on_side(poles, MSD_LEFT), VERDICTS[_i].left);
    ck_assert_uint_eq(msd_poles_on_side(poles, MSD_AXIS), VERDICTS[_i].axis);
    ck_assert_uint_eq(msd_poles_on_side(poles, MSD_RIGHT), VERDICTS[_i].right);
    routh_table table;
    ratfn polynomial;
    ratfn_init(&polynomial, system_ring(system));
    OK(small_characteristic(&polynomial, system, &problem));
    OK(routh_init(&table, &polynomial, false, &problem));
    ratfn_clear(&polynomial);
    ck_assert_int_eq(table.sign_changes, (slong)VERDICTS[_i].right);
    routh_clear(&table);
}
END_TEST

/* With damping b/k times the stiffness, mode j has zeta = (b/k) omega/2 and a known omega. */
START_TEST(a_uniform_chain_has_its_known_poles)
{
    enum { N = 60 };
    text t = {0};
    text_add(&t, "param k = 100, b = 0.5; mass 1 at x1; spring k from x1 to ground; damper b from "
                 "x1 to ground\n");
    for (int i = 2; i <= N; i++)
        text_printf(&t, "mass 1 at x%d; spring k from x%d to x%d; damper b from x%d to x%d\n", i, i,
                    i - 1, i, i - 1);
    const msd_system *system = system_of(keep(t.data, memory_free));
    const msd_poles *poles = poles_of(system);
    msd_modes *modes;
    OK(msd_modes_new(&modes, system, &problem));
    ck_assert(!msd_modes_are_coupled(KEEP(modes, modes)));
    ck_assert_uint_eq(msd_poles_on_side(poles, MSD_LEFT), 2L * N);
    for (size_t j = 0; j < N; j++) {
        double omega = 20 * sin((double)(2 * j + 1) * PI / (4 * N + 2));
        NEAR(msd_poles_get(poles, 2 * j)->omega, omega, 1e-15);
        NEAR(msd_poles_get(poles, 2 * j)->zeta, omega / 400, 1e-15);
        NEAR(msd_modes_get(modes, j)->omega, omega, 1e-13);
        NEAR(msd_modes_get(modes, j)->zeta, omega / 400, 1e-11);
    }
}
END_TEST

static msd_range *range_of(const msd_model *model)
{
    msd_range *range;
    OK(msd_range_new(&range, model, "K", &problem));
    return KEEP(range, range);
}

static const struct {
    const char *model;
    size_t count;
    msd_interval last;
} RANGES[] = {
    {"1/(s^4 + 3*s^3 + 3*s^2 + 2*s + K)", 1, {0, 14. / 9}},
    {"1/(K*s^2 + s + 1)", 1, {0, INFINITY}},
    {"1/(K^2*s^2 + s + 1)", 1, {-INFINITY, INFINITY}},
    {"1/(s^2 + (K^2 - 4)^2*s + 1)", 3, {2, INFINITY}},
    {"1/(s + 1/(1 - K))", 1, {-INFINITY, 1}},
    {"mass 1 at x; damper 1 from x to ground; spring 1 from x to ground; spring K from x to ground",
     1,
     {0, INFINITY}},
    {"1/(s^2 + K)", 0, {0, 0}},
};

START_TEST(ranges_worked_by_hand)
{
    const msd_range *range = range_of(model_of(RANGES[_i].model));
    ck_assert_uint_eq(msd_range_count(range), RANGES[_i].count);
    const msd_interval *last = msd_range_get(range, RANGES[_i].count - 1);
    ck_assert(!last || (last->low == RANGES[_i].last.low && last->high == RANGES[_i].last.high));
}
END_TEST

static bool holds(const msd_condition *c, double k)
{
    const msd_system *system = system_of(string_of("param K = %.15g; %s + 0*s", k, c->expression));
    double value = msd_transfer_coefficient_value(transfer_of(system, 0, 0), MSD_NUMERATOR, 0);
    return c->nonzero ? value != 0 : value > 0;
}

/* Points are drawn at random, and from just inside and outside each end. */
START_TEST(ranges_and_conditions_agree_with_the_verdict)
{
    uint64_t state = (uint64_t)_i;
    const char *loop = random_stable_ratio(state);
    msd_model *model = model_of(string_of("var y; y = -K*(%s)*y", loop));
    const msd_range *range = range_of(model);
    msd_system *system;
    msd_conditions *conditions;
    OK(msd_system_new_symbolic(&system, model, "K", &problem));
    OK(msd_conditions_new(&conditions, KEEP(system, system), &problem));
    KEEP(conditions, conditions);
    ck_assert_uint_ge(msd_range_count(range), 1);
    for (int trial = 0; trial < 16; trial++) {
        const msd_interval *first = msd_range_get(range, 0);
        double k = (trial % 2 ? first->low : first->high) * (trial % 4 < 2 ? 1 + 1e-9 : 1 - 1e-9);
        if (trial >= 4 || !isfinite(k))
            k = sinh(20 * random_uniform(&state) - 10);
        bool inside = false, all_hold = true;
        for (size_t i = 0; i < msd_range_count(range); i++)
            inside |= k > msd_range_get(range, i)->low && k < msd_range_get(range, i)->high;
        for (size_t i = 0; i < msd_conditions_count(conditions); i++)
            all_hold &= holds(msd_conditions_get(conditions, i), k);
        OK(msd_model_set_value(model, "K", k, &problem));
        OK(msd_system_new(&system, model, &problem));
        ck_assert_int_eq(msd_poles_verdict(poles_of(KEEP(system, system))) == MSD_STABLE, inside);
        ck_assert_int_eq(all_hold, inside);
    }
}
END_TEST

START_TEST(conditions_drop_what_positive_elements_make_true)
{
    msd_system *system;
    msd_conditions *conditions;
    OK(msd_system_new_symbolic(&system,
                               model_of("mass m at x; damper b from x to ground; spring k from x "
                                        "to ground; force -ki/s*x on x"),
                               NULL, &problem));
    OK(msd_conditions_new(&conditions, KEEP(system, system), &problem));
    ck_assert_uint_eq(msd_conditions_count(KEEP(conditions, conditions)), 2);
    ck_assert_str_eq(msd_conditions_get(conditions, 0)->expression, "ki");
    ck_assert_str_eq(msd_conditions_get(conditions, 1)->expression, "b*k - ki*m");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, networks_are_reciprocal, 0, 25);
    tcase_add_loop_test(tests, passive_networks_have_no_pole_on_the_right, 0, 25);
    tcase_add_loop_test(tests, verdicts_and_routh_counts_are_exact, 0, COUNT_OF(VERDICTS));
    tcase_add_test(tests, a_uniform_chain_has_its_known_poles);
    tcase_add_loop_test(tests, ranges_worked_by_hand, 0, COUNT_OF(RANGES));
    tcase_add_loop_test(tests, ranges_and_conditions_agree_with_the_verdict, 0, 15);
    tcase_add_test(tests, conditions_drop_what_positive_elements_make_true);
}
