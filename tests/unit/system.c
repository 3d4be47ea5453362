#include "support.h"

#include "system/characteristic.h"
#include "system/statespace.h"

START_TEST(there_are_as_many_states_as_poles)
{
    const msd_system *system = system_of(random_network((uint64_t)_i, true));
    const ratfn *det;
    state_space ss;
    OK(system_determinant(&det, system, &problem));
    OK(state_space_init(&ss, system, false, &problem));
    ck_assert_int_eq(ss.state_count, poly_degree(det->num, det->ring));
    state_space_clear(&ss);
}
END_TEST

static const struct {
    const char *model;
    size_t order;
} ORDERS[] = {
    {"input r; mass 1 at a; mass 1 at c; spring 1 from a to c; force 3/s*(r - a + c) on a - c", 5},
    {"input r; mass 1 at a; force (r - a)/s on a; force r/s on a", 4},
    {"param ki = 0; input r; mass 1 at a; force (2 + ki/s)*(r - a) on a", 2},
    {"input u; x' = -x + u; output area = x/s", 1},
    {"input r; var F; mass 2 at x; force F on x; x = r", 0},
};

START_TEST(blocks_add_their_states_once)
{
    const msd_poles *poles = poles_of(system_of(ORDERS[_i].model));
    ck_assert_uint_eq(msd_poles_on_side(poles, MSD_LEFT) + msd_poles_on_side(poles, MSD_AXIS) +
                          msd_poles_on_side(poles, MSD_RIGHT),
                      ORDERS[_i].order);
}
END_TEST

/* Free responses worked by hand: the value before t = 0, at t = 1, and the impulses. */
START_TEST(values_before_zero_follow_from_the_equations)
{
    const char *between =
        "mass 1 at x; node z; spring 2 from x to z; spring 2 from z to ground; init x = 1";
    const struct {
        const char *model;
        double initial, at_one;
        size_t impulses;
    } cases[] = {
        {string_of("%s; output z", between), 0.5, cos(1) / 2, 0},
        {string_of("%s, z = 0.5; output v = z'", between), 0, -sin(1) / 2, 0},
        {string_of("%s; output a = x''", between), -1, -cos(1), 0},
        {"var z; z = 2*x; x' + x = 0; y' = z'; init x = 1; output y", 0, 2 / exp(1) - 2, 0},
        {"x' = -x/s; init x = 1; output a = x''", -1, -cos(1), 0},
        {"x' + x = 0; init x = 1; output v = s*x", -1, -1 / exp(1), 1},
        {"x' + x = 0; init x = 1; output y = x + 5", 6, 5 + 1 / exp(1), 0},
        {"node a, c; damper 1 from a to c; spring 2 from a to ground; spring 2 from c to ground; "
         "init a = 1; output c",
         -1, -1 / exp(1), 0},
    };
    for (slong i = 0; i < COUNT_OF(cases); i++) {
        msd_response *response = response_of(system_of(cases[i].model), NULL);
        const msd_metrics *m;
        OK(msd_response_metrics(&m, response, 2, &problem));
        NEAR(m->initial, cases[i].initial, 1e-15);
        NEAR(msd_response_at(response, 1), cases[i].at_one, 1e-15);
        ck_assert_uint_eq(msd_response_impulse_count(response), cases[i].impulses);
    }
    CONTAINS(text_string(&warnings), "differentiates");
}
END_TEST

START_TEST(only_a_response_needs_the_values_in_init)
{
    msd_system *system = system_of("x' + x = 0; init x = x0");
    msd_response *response;
    ck_assert_int_eq(msd_poles_verdict(poles_of(system)), MSD_STABLE);
    ck_assert_int_eq(msd_response_new(&response, system, NULL, 0, MSD_FROM_INIT, &problem),
                     MSD_INVALID);
    CONTAINS(problem.message, "x0");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, there_are_as_many_states_as_poles, 0, 20);
    tcase_add_loop_test(tests, blocks_add_their_states_once, 0, COUNT_OF(ORDERS));
    tcase_add_test(tests, values_before_zero_follow_from_the_equations);
    tcase_add_test(tests, only_a_response_needs_the_values_in_init);
}
