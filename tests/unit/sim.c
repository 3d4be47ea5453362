#include "support.h"

#include <stdlib.h>

static const char ONE_MASS[] = "input f; x'' + x' + 20*x = f";

/* Its response to a unit step at t = 0. */
static double unit_step(double t)
{
    const double w = sqrt(19.75);
    return t <= 0 ? 0 : (1 - exp(-t / 2) * (cos(w * t) + sin(w * t) / (2 * w))) / 20;
}

static msd_simulation *simulation_of(const msd_system *system, const msd_drive *drive,
                                     msd_method method, double dt, double until)
{
    msd_simulation *s;
    OK(msd_simulation_new(&s, system, drive, &problem));
    OK(msd_simulation_set_method(KEEP(simulation, s), method, &problem));
    OK(msd_simulation_set_step(s, dt, &problem));
    OK(msd_simulation_set_end(s, until, &problem));
    return s;
}

static const double *run(const msd_simulation *s)
{
    msd_table *table;
    OK(msd_simulation_run(&table, s, &problem));
    return rows_of(table);
}

START_TEST(each_fixed_method_converges_at_its_order)
{
    static const double orders[] = {[MSD_EULER] = 1, [MSD_RK4] = 4, [MSD_TRAPEZOID] = 2};
    const msd_system *system = system_of(ONE_MASS);
    msd_response *response = response_of(system, "cos(3*t)");
    double errors[2] = {0, 0};
    for (int k = 0; k < 2; k++) {
        const slong steps = 400L << k;
        const double *rows =
            run(simulation_of(system, drive_of("cos(3*t)"), (msd_method)_i, 2. / (double)steps, 2));
        for (const double *row = rows; row <= rows + 3 * steps; row += 3 * steps / 20)
            errors[k] = fmax(errors[k], fabs(row[1] - msd_response_at(response, row[0])));
    }
    WITHIN(log2(errors[0] / errors[1]), orders[_i], 0.05);
}
END_TEST

START_TEST(euler_is_the_classroom_recursion)
{
    const double *rows =
        run(simulation_of(example("first-order"), drive_of("cos(t)"), MSD_EULER, 0.1, 2));
    double x = 1;
    for (slong k = 0; k <= 20; k++) {
        NEAR(rows[3 * k + 1], x, 1e-13);
        x = (1 - 2 * 0.1) * x + 0.1 * 3 * cos((double)k / 10);
    }
}
END_TEST

START_TEST(an_unstable_step_gets_a_warning_with_one_that_works)
{
    run(simulation_of(example("first-order"), NULL, MSD_EULER, 0.9, 1));
    run(simulation_of(system_of("1/(s + 2)"), NULL, MSD_EULER, 0.9, 1));
    ck_assert_str_eq(text_string(&warnings), "");
    run(simulation_of(system_of(ONE_MASS), NULL, _i ? MSD_RK4 : MSD_EULER, 1, 1));
    CONTAINS(text_string(&warnings), "unstable");
    double dt = strtod(strrchr(warnings.data, ' '), NULL);
    const double *rows =
        run(simulation_of(system_of(ONE_MASS), NULL, _i ? MSD_RK4 : MSD_EULER, dt, 5000 * dt));
    NEAR(rows[3 * 5000 + 1], 0.05, 1e-6);
}
END_TEST

START_TEST(exact_steps_split_at_jumps_knots_and_clamps)
{
    const msd_system *system = system_of(ONE_MASS);
    const double *rows =
        run(simulation_of(system, drive_of("2*step(t - 0.3) - step(1.7 - t)"), MSD_EXACT, 1, 3));
    NEAR(rows[10], 2 * unit_step(2.7) - unit_step(3) + unit_step(1.3), 1e-13);
    rows = run(simulation_of(system, drive_of("step(t - 2.1)"), MSD_EXACT, 0.7, 2.1));
    ck_assert(rows[8] == 0 && rows[11] == 1);

    msd_response *ramp = response_of(system, "t");
    const double bent = msd_response_at(ramp, 2) - msd_response_at(ramp, 1.25);
    msd_drive *clamped = drive_of("t"), *logged = drive_of(NULL);
    OK(msd_drive_add_limit(clamped, "f", 0.75, &problem));
    msd_drive_add_log(logged, "f", log_of("0,0\n0.1,0.1\n0.75,0.75\n9,0.75\n"), NULL);
    NEAR(run(simulation_of(system, clamped, MSD_EXACT, 2, 2))[4], bent, 1e-13);
    NEAR(run(simulation_of(system, logged, MSD_EXACT, 2, 2))[4], bent, 1e-13);
    CONTAINS(text_string(&warnings), "clamped to its limit of 0.75, first at t = 0.75");
    NEAR(run(simulation_of(system, drive_of("2*impulse(t)"), MSD_EXACT, 1, 1))[4],
         2 * exp(-0.5) * sin(sqrt(19.75)) / sqrt(19.75), 1e-14);
}
END_TEST

static const char *const MADE_OF_ELEMENTS[] = {
    "one-mass",    "hanging-mass", "two-masses", "massless-point", "position-input",
    "quarter-car", "half-car",     "absorber",   "geared-drive",   "building"};

/* The input is smooth, so that no work is booked at a jump. */
START_TEST(work_equals_energy_stored_and_lost)
{
    const msd_system *system = example(MADE_OF_ELEMENTS[_i]);
    msd_simulation *s = simulation_of(system, drive_of("sin(2*t)"), MSD_EXACT, 0.05, 3);
    OK(msd_simulation_add_energy(s, &problem));
    const size_t width = 5 + msd_system_input_count(system) + msd_system_output_count(system);
    const double *rows = run(s), *last = rows + 61 * width - 4;
    ck_assert(last[0] > 0 && last[1] > 0 && last[2] > 0);
    for (const double *e = rows + width - 4; e <= last; e += width)
        WITHIN(e[0] + e[1] + e[2], e[3], 1e-9 * last[3]);
}
END_TEST

START_TEST(energies_worked_by_hand)
{
    msd_simulation *s = simulation_of(system_of("mass 2 at x; spring 8 from x to ground; damper 3 "
                                                "from x to ground; gravity 10; init x = 1"),
                                      NULL, MSD_EXACT, 50, 50);
    OK(msd_simulation_add_energy(s, &problem));
    const double *rows = run(s);
    ck_assert(rows[3] == 4 && rows[5] == 0);
    NEAR(rows[9], 25, 1e-12);  /* at rest at m g/k = 2.5 */
    NEAR(rows[11], 30, 1e-12); /* m g times 1.5 */
    NEAR(rows[10], 9, 1e-12);
    s = simulation_of(system_of("input r; mass 1 at x; damper 1 from r to x"), NULL, MSD_EXACT, 1,
                      1);
    OK(msd_simulation_add_energy(s, &problem));
    NEAR(run(s)[3], 0.5, 1e-15);
    CONTAINS(text_string(&warnings), "infinite energy");
}
END_TEST

static size_t allocations;

static void *count_malloc(size_t size)
{
    allocations++;
    return malloc(size);
}

static void *count_calloc(size_t count, size_t size)
{
    allocations++;
    return calloc(count, size);
}

static void *count_realloc(void *memory, size_t size)
{
    allocations++;
    return realloc(memory, size);
}

START_TEST(the_stepper_is_exact_and_allocates_nothing_at_a_fixed_step)
{
    __flint_set_memory_functions(count_malloc, count_calloc, count_realloc, free);
    msd_stepper *s;
    OK(msd_stepper_new(&s, system_of(ONE_MASS), &problem));
    OK(msd_stepper_set_input(KEEP(stepper, s), 0, 1, &problem));
    OK(msd_stepper_advance(s, 0.001, &problem));
    const size_t before = allocations;
    for (int k = 1; k < 2000; k++)
        msd_stepper_advance(s, 0.001, NULL);
    ck_assert(before > 0 && allocations == before);
    NEAR(msd_stepper_time(s), 2, 1e-15);
    OK(msd_stepper_set_input(s, 0, 0, &problem));
    OK(msd_stepper_advance(s, 1.37, &problem));
    NEAR(msd_stepper_output(s, 0), unit_step(3.37) - unit_step(1.37), 1e-12);
    ck_assert(msd_stepper_advance(s, -1, NULL) && msd_stepper_set_input(s, 1, 0, NULL) &&
              msd_stepper_set_input(s, 0, NAN, NULL));
    msd_stepper_reset(s);
    ck_assert(msd_stepper_time(s) == 0 && msd_stepper_output(s, 0) == 0);
}
END_TEST

START_TEST(the_plant_latches_clamps_refuses_and_resets)
{
    msd_plant *p = KEEP(plant, msd_plant_new());
    const msd_plant_state *state = msd_plant_get_state(p);
    OK(msd_plant_set_force(p, 500, &problem));
    OK(msd_plant_advance(p, 0.5, &problem));
    OK(msd_plant_advance(p, 0.5, &problem));
    ck_assert(state->clamped && state->force == 100 && state->time == 1);
    NEAR(state->position, 100 * unit_step(1), 1e-14);
    NEAR(state->net_force, 100 - 20 * state->position - state->velocity, 1e-14);

    const msd_plant_state before = *state;
    static const double bad[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++)
        ck_assert(msd_plant_set_stiffness(p, bad[i], NULL) &&
                  msd_plant_set_damping(p, bad[i], NULL) && msd_plant_set_mass(p, bad[i], NULL));
    ck_assert(msd_plant_set_mass(p, 0, NULL) && msd_plant_set_force(p, NAN, NULL) &&
              msd_plant_set_force_limit(p, -1, NULL));
    ck_assert(msd_plant_stiffness(p) == 20 && msd_plant_damping(p) == 1 && msd_plant_mass(p) == 1 &&
              msd_plant_force_limit(p) == 100);
    ck_assert(state->position == before.position && state->force == 100);

    /* Retuned in mid-run to a free mass, it follows a parabola from where it was. */
    OK(msd_plant_set_stiffness(p, 0, &problem));
    OK(msd_plant_set_damping(p, 0, &problem));
    OK(msd_plant_set_mass(p, 4, &problem));
    OK(msd_plant_set_force_limit(p, 1000, &problem));
    OK(msd_plant_advance(p, 2, &problem));
    ck_assert(!state->clamped && state->time == 3);
    NEAR(state->position, before.position + 2 * before.velocity + 250, 1e-14);
    msd_plant_reset(p);
    ck_assert(state->position == 0 && state->velocity == 0 && state->time == 0 &&
              msd_plant_mass(p) == 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_fixed_method_converges_at_its_order, MSD_EULER,
                        MSD_TRAPEZOID + 1);
    tcase_add_test(tests, euler_is_the_classroom_recursion);
    tcase_add_loop_test(tests, an_unstable_step_gets_a_warning_with_one_that_works, 0, 2);
    tcase_add_test(tests, exact_steps_split_at_jumps_knots_and_clamps);
    tcase_add_loop_test(tests, work_equals_energy_stored_and_lost, 0, COUNT_OF(MADE_OF_ELEMENTS));
    tcase_add_test(tests, energies_worked_by_hand);
    tcase_add_test(tests, the_stepper_is_exact_and_allocates_nothing_at_a_fixed_step);
    tcase_add_test(tests, the_plant_latches_clamps_refuses_and_resets);
}
