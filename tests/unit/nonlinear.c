/* Nonlinear models, against closed forms and the laws that their motion must obey. */
#include "support.h"

static msd_simulation *simulation_of(const char *contents, const char *signal, double dt,
                                     double until)
{
    msd_simulation *s;
    OK(msd_simulation_new(&s, system_of(contents), signal ? drive_of(signal) : NULL, &problem));
    OK(msd_simulation_set_step(s, dt, &problem));
    OK(msd_simulation_set_end(s, until, &problem));
    return KEEP(simulation, s);
}

static const double *rows_from(const msd_simulation *s)
{
    msd_table *table;
    OK(msd_simulation_run(&table, s, &problem));
    return rows_of(table);
}

static const msd_events *events_of(const msd_simulation *s)
{
    msd_events *events;
    OK(msd_events_new(&events, s, &problem));
    return KEEP(events, events);
}

static double check_error(const msd_simulation *s)
{
    msd_check *check;
    OK(msd_check_new_simulation(&check, s, &problem));
    return msd_check_max_error(KEEP(check, check));
}

/* The first output at one time. */
static const struct {
    const char *model, *signal;
    double t, value;
} CLOSED_FORMS[] = {
    {"x' = x*(1 - x); init x = 1e-12", NULL, 30, 0.91443099516256}, /* 1/(1 + (1e12 - 1) e^-t) */
    {"mass 2 at x; gravity 10; force -0.2*x'*abs(x') on x", NULL, 3,
     23.09328504577785}, /* 10 ln cosh t */
    {"h' = -sqrt(h); init h = 1; output y = h + 1", NULL, 1, 1.25},
    {"h' = -sqrt(h); init h = 1; output y = h + 1", NULL, 5, 1},
    {"x'' + 4*x + sign(x') = 0; init x = 2.1", NULL, 9, 0.1},
    {"mass 1 at x; stop 1e4 from x to ground gap 1; init x' = 1", NULL, 2, PI / 100},
    {"mass 1 at x; backlash 1e4 from x to ground gap 1; init x' = 1", NULL, 4, -PI / 50},
    {"mass 1 at x; gravity 10; stop rigid from x to ground gap 5 restitution 0.5", NULL, 2.8,
     4.98125},
    {"input f; mass 1 at x; force f on x; friction 1 from x to ground static 2", "t", 4, 10 / 3.},
    {"input f; mass 2 at x; force f on x; friction 1 from x to ground", "3*impulse(t - 1)", 9,
     2.25},
    {"input u; x' = u - delay(x, 1)", NULL, 2.5, 67 / 48.},
    {"input u; x' = u - exp(-s)*x", NULL, 2.5, 67 / 48.},
    {"input u; x' = sample(u - x, 0.5)", NULL, 2, 1 - 0.0625},
    {"var y; y = sample(y + 1, 0.1)", NULL, 0.5, 6},
    {"((1 + t)*x')' = 0; init x' = 1", NULL, 3, 1.3862943611198906}, /* ln 4 */
    {"(1 + x^2)*x' = 1", NULL, 14 / 3., 2},
    {"var y; x' = 1; x*y = 1; init x = 1; output y", NULL, 3, 0.25},
    {"input u; var y; y = clamp(u/s, -1, 2)/s", NULL, 4, 6},
    {"x' = max(t - 1, 0)^25*x^0", NULL, 2, 1 / 26.},
    {"x'' = 1e7*(x - 5)*exp(-(x - 5)^2/1e-6); init x' = 1; output v = x'", NULL, 10, -1},
    {"input f; inertia 1 at q; mass 1 at x; link x = 2*q; force f on q; friction 0.25 from x to "
     "ground",
     NULL, 2, 0.2},
    {"x' = 1e-9*cos(t) - 0*x^2*x; y' = 1 + y^2*0", NULL, 20, 9.129452507276277e-10},
};

START_TEST(motion_matches_its_closed_form)
{
    const double t = CLOSED_FORMS[_i].t;
    const msd_simulation *s = simulation_of(CLOSED_FORMS[_i].model, CLOSED_FORMS[_i].signal, t, t);
    msd_summary *summary;
    OK(msd_summary_new(&summary, s, 0, &problem));
    NEAR(msd_summary_get(KEEP(summary, summary), 0)->final, CLOSED_FORMS[_i].value, 1e-9);
    ck_assert_double_le(check_error(s), 1e-9);
}

START_TEST(a_pendulum_keeps_its_elliptic_period)
{
    double a = 1, b = cos(1.5);
    for (int k = 0; k < 8; k++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    const double period = 2 * PI / a;
    const double *rows = rows_from(
        simulation_of("th'' + sin(th) = 0; init th = 3", NULL, 5.25 * period, 5.25 * period));
    WITHIN(rows[3], 0, 1e-9);
}

START_TEST(a_graze_is_found_however_slight)
{
    const double depth = pow(10, -3 - _i);
    const msd_events *events =
        events_of(simulation_of(string_of("mass 1 at x; spring 1 from x to ground; wall: stop 1e8 "
                                          "from x to ground gap 1 - %g; init x' = 1",
                                          depth),
                                NULL, 3, 3));
    ck_assert_uint_eq(msd_events_count(events), 2);
    ck_assert_str_eq(msd_events_get(events, 0)->element, "wall");
    WITHIN(msd_events_get(events, 0)->t, asin(1 - depth), 1e-13 / sqrt(depth));
    ck_assert_int_eq(msd_events_get(events, 1)->state, MSD_FREE);
}

START_TEST(bounces_end_in_contact_when_their_series_does)
{
    const msd_events *events = events_of(simulation_of(
        "mass 1 at x; gravity 10; stop rigid from x to ground gap 5 restitution 0.9", NULL, 1, 25));
    const msd_event *last = msd_events_get(events, msd_events_count(events) - 1);
    ck_assert_int_eq(last->state, MSD_CONTACT);
    NEAR(last->t, 19, 1e-8);
}

static double tenths(uint64_t *seed, int low, int high)
{
    return draw(seed, low, high) / 10.;
}

typedef struct {
    const char *text;
    int count;
    double sliding[8], holding[8];
} rubbing;

/* Outputs are each contact's force and then its speed. There are more contacts than masses. */
static rubbing random_rubbing(uint64_t seed, const char *more)
{
    static const char *const places[] = {"ground", "a", "b", "c"};
    rubbing r = {.count = draw(&seed, 3, 7)};
    text t = {0};
    text_printf(&t, "input f; force f on a; force -0.7*f on c; init b' = %g; %s\n",
                tenths(&seed, -20, 20), more);
    for (int i = 1; i <= 3; i++)
        text_printf(&t, "mass %g at %s; spring %g from %s to %s\n", tenths(&seed, 3, 30), places[i],
                    tenths(&seed, 5, 60), places[i], places[i - 1]);
    for (int k = 0; k < r.count; k++) {
        const int from = draw(&seed, 1, 3), to = (from + draw(&seed, 1, 3)) % 4;
        r.sliding[k] = tenths(&seed, 1, 12);
        r.holding[k] = r.sliding[k] * (seed % 3 ? 1 : 1.5);
        text_printf(
            &t,
            "c%d: friction %g from %s to %s static %g; output F%d = force(c%d), v%d = (%s - %s)'\n",
            k, r.sliding[k], places[from], places[to], r.holding[k], k, k, k, places[from],
            places[to]);
    }
    r.text = string_of("%s", t.data);
    text_clear(&t);
    return r;
}

START_TEST(friction_obeys_its_law_at_every_row)
{
    const rubbing r = random_rubbing((uint64_t)_i, "");
    const msd_simulation *s = simulation_of(r.text, "4*sin(1.3*t)*exp(-t/8)", 0.05, 20);
    const double *rows = rows_from(s);
    int stuck = 0, slipping = 0;
    for (int row = 0; row <= 400; row++)
        for (int k = 0; k < r.count; k++) {
            const double *cells = rows + (slong)row * (2 * r.count + 2) + 1 + 2L * k;
            stuck += cells[1] == 0;
            slipping += cells[1] != 0;
            if (cells[1] == 0)
                ck_assert_double_le(fabs(cells[0]), r.holding[k] * (1 + 1e-9));
            else
                NEAR(cells[0], copysign(r.sliding[k], cells[1]), 1e-12);
        }
    ck_assert(stuck > 0 && slipping > 0);
    ck_assert_double_le(check_error(s), 1e-9);
}

START_TEST(energy_balances_through_contacts_and_impacts)
{
    uint64_t seed = (uint64_t)_i + 1000;
    const rubbing r =
        random_rubbing(seed, string_of("stop rigid from a to b gap 0.2 restitution %g; stop rigid "
                                       "from b to ground gap 0.1 restitution 0.4; backlash 50 from "
                                       "c to ground gap 0.1 damping %g; force -a^3 on a; gravity 1",
                                       tenths(&seed, 0, 9), tenths(&seed, 0, 20)));
    msd_simulation *s = simulation_of(r.text, "9*sin(1.3*t)", 0.5, 10);
    OK(msd_simulation_add_energy(s, &problem));
    const slong width = 2 * r.count + 6;
    const double *first = rows_from(s) + width - 4;
    for (const double *e = first; e <= first + 20 * width; e += width)
        WITHIN(e[0] + e[1] + e[2] - e[3], first[0], 1e-8 * (1 + e[2]));
    ck_assert_double_gt(first[20 * width + 2], 0);
    ck_assert_double_le(check_error(s), 1e-7);
}

START_TEST(small_motion_matches_the_linearised_closed_form)
{
    uint64_t seed = (uint64_t)_i;
    const char *contents = string_of(
        "input f; (2 + cos(x))*x'' + 0.3*y''*exp(y) + %g*x' + x'*abs(x') + %g*sin(x) + atan(x - y) "
        "= f; y'' + 0.3*x''/(1 + x) + tanh(y') + y + y^3 + %g*tan(y - x) = 0; output x",
        tenths(&seed, 1, 9), tenths(&seed, 5, 40), tenths(&seed, 5, 40));
    msd_model *model = model_of(contents);
    msd_system *tangent;
    msd_model_linearize(model, NULL);
    OK(msd_system_new(&tangent, model, &problem));
    msd_response *response = response_of(KEEP(system, tangent), "1e-9*sin(2*t)");
    const double *rows = rows_from(simulation_of(contents, "1e-9*sin(2*t)", 1, 10));
    for (slong k = 0; k <= 10; k++)
        WITHIN(rows[3 * k + 1], msd_response_at(response, (double)k), 1e-17);
}

START_TEST(fixed_methods_converge_at_their_order)
{
    static const int orders[] = {[MSD_EULER] = 1, [MSD_RK4] = 4, [MSD_TRAPEZOID] = 2};
    double errors[2];
    for (int k = 0; k < 2; k++) {
        msd_simulation *s = simulation_of("input u; x' = u - x^2", "1", 0.02 / (k + 1), 1);
        OK(msd_simulation_set_method(s, (msd_method)_i, &problem));
        errors[k] = rows_from(s)[150 * (k + 1) + 1] - tanh(1);
    }
    NEAR(errors[0] / errors[1], 1 << orders[_i], 0.05);
}

START_TEST(a_stepper_takes_a_sampled_loop_with_friction)
{
    const char *contents = "input r; mass 1 at x; friction 0.3 from x to ground; force "
                           "delay(sample(9*(r - x) - 3*x', 0.05), 0.02) + 0.1*sin(t) on x";
    const double *rows = rows_from(simulation_of(contents, "1 - step(t - 2)", 0.01, 4));
    msd_stepper *s;
    OK(msd_stepper_new(&s, system_of(contents), &problem));
    KEEP(stepper, s);
    for (int round = 0; round < 2; round++, msd_stepper_reset(s))
        for (slong k = 0; k <= 400; k++) {
            OK(msd_stepper_set_input(s, 0, k < 200, &problem));
            WITHIN(msd_stepper_output(s, 0), rows[3 * k + 1], 1e-10);
            OK(msd_stepper_advance(s, 0.01, &problem));
        }
}

START_TEST(a_stepper_that_blows_up_says_so_until_it_is_reset)
{
    msd_stepper *s;
    OK(msd_stepper_new(&s, system_of("x' = x^2; init x = 1"), &problem));
    ck_assert_int_eq(msd_stepper_advance(KEEP(stepper, s), 2, &problem), MSD_INVALID);
    CONTAINS(problem.message, "t = 1 ");
    ck_assert(isnan(msd_stepper_output(s, 0)));
    OK(msd_stepper_set_state(s, (double[]){-1}, 0, &problem));
    OK(msd_stepper_advance(s, 3, &problem));
    NEAR(msd_stepper_output(s, 0), -0.25, 1e-10);
}

START_TEST(every_linear_call_refuses_a_nonlinear_system)
{
    const msd_system *s =
        system_of("input f; mass 1 at x; spring 1 from x to ground; force f - x^3 on x");
    msd_report *report = KEEP(report, msd_report_new(MSD_TEXT));
    union {
        msd_exact_form *exact;
        msd_frequency *frequency;
        msd_modes *modes;
        msd_mode_formulas *formulas;
        msd_poles *poles;
        msd_response *response;
        msd_conditions *conditions;
        msd_general_verdict *general;
        msd_state_space *ss;
        msd_transfer *transfer;
        char *formula;
    } x;
    const size_t first = 0;
    const msd_status statuses[] = {
        msd_exact_form_new_step(&x.exact, s, 0, 0, MSD_FROM_INIT, NULL),
        msd_frequency_new(&x.frequency, s, 0, 0, MSD_SOLVE_DIRECTLY, NULL),
        msd_modes_new(&x.modes, s, NULL),
        msd_mode_formulas_new(&x.formulas, s, NULL),
        msd_poles_new(&x.poles, s, NULL),
        msd_response_new_step(&x.response, s, 0, 0, MSD_FROM_INIT, NULL),
        msd_conditions_new(&x.conditions, s, NULL),
        msd_general_verdict_new(&x.general, s, NULL),
        msd_state_space_new(&x.ss, s, &first, 1, &first, 1, NULL),
        msd_transfer_new(&x.transfer, s, 0, 0, NULL),
        msd_transfer_new_initial(&x.transfer, s, 0, NULL),
        msd_transfer_new_load(&x.transfer, s, 0, NULL),
        msd_system_equilibrium(&x.formula, s, 0, NULL),
        msd_report_unforced(report, s, 0, NULL),
        msd_report_second_order(report, s, NULL),
        msd_report_equilibrium(report, s, 0, NULL),
        msd_report_about_equilibrium(report, s, NULL),
        msd_report_energy(report, s, NULL),
        msd_report_working(report, s, NULL),
        msd_report_nested(report, s, 0, 0, NULL),
        msd_report_routh(report, s, NULL),
    };
    for (int k = 0; k < COUNT_OF(statuses); k++)
        ck_assert_msg(statuses[k] == MSD_INVALID, "call %d did not refuse", k);
}

START_TEST(the_orbits_of_a_linear_model_are_its_gains)
{
    const double omega[] = {0.5, 1, 2};
    msd_orbits *orbits;
    OK(msd_orbits_new_at(&orbits, system_of("input f; x'' + 0.1*x' + x = f"), 0, 3, omega, 3,
                         &problem));
    ck_assert_uint_eq(msd_orbits_count(KEEP(orbits, orbits)), 3);
    for (size_t k = 0; k < 3; k++)
        NEAR(msd_orbits_get(orbits, 0, k)->amplitude,
             3 / hypot(1 - omega[k] * omega[k], 0.1 * omega[k]), 1e-8);
}

START_TEST(a_stable_orbit_is_where_a_long_run_ends)
{
    const char *contents = "input f; mass 1 at x; spring 1 from x to ground; damper 0.2 from x to "
                           "ground; backlash 8 from x to ground gap 1; force f on x";
    msd_orbits *orbits;
    msd_summary *summary;
    OK(msd_orbits_new_at(&orbits, system_of(contents), 0, 0.5, (double[]){1.35}, 1, &problem));
    ck_assert_uint_eq(msd_orbits_count(KEEP(orbits, orbits)), 3);
    ck_assert(!msd_orbits_get(orbits, 0, 1)->stable);
    OK(msd_summary_new(&summary, simulation_of(contents, "0.5*sin(1.35*t)", 1, 400), 390,
                       &problem));
    const double peak = msd_summary_get(KEEP(summary, summary), 0)->peak;
    NEAR(msd_orbits_get(orbits, 0, peak > 1 ? 2 : 0)->amplitude, peak, 1e-7);
}

void add_tests(TCase *tests)
{
    const int trials = 16;
    tcase_add_loop_test(tests, motion_matches_its_closed_form, 0, COUNT_OF(CLOSED_FORMS));
    tcase_add_test(tests, a_pendulum_keeps_its_elliptic_period);
    tcase_add_loop_test(tests, a_graze_is_found_however_slight, 0, 8);
    tcase_add_test(tests, bounces_end_in_contact_when_their_series_does);
    tcase_add_loop_test(tests, friction_obeys_its_law_at_every_row, 0, trials);
    tcase_add_loop_test(tests, energy_balances_through_contacts_and_impacts, 0, trials);
    tcase_add_loop_test(tests, small_motion_matches_the_linearised_closed_form, 0, 3);
    tcase_add_loop_test(tests, fixed_methods_converge_at_their_order, MSD_EULER, MSD_TRAPEZOID + 1);
    tcase_add_test(tests, a_stepper_takes_a_sampled_loop_with_friction);
    tcase_add_test(tests, a_stepper_that_blows_up_says_so_until_it_is_reset);
    tcase_add_test(tests, every_linear_call_refuses_a_nonlinear_system);
    tcase_add_test(tests, the_orbits_of_a_linear_model_are_its_gains);
    tcase_add_test(tests, a_stable_orbit_is_where_a_long_run_ends);
}
