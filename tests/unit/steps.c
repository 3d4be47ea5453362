/* Random nonlinear models against small fixed steps. Their forces are of the kinds that fool an
 * adaptive method: steep, flat at the start, narrow, or decaying until the motion is all but gone.
 */
#include "support.h"

enum { WALL, FLAT, BUMP, TAIL, PULSE, DRAG, KINDS };

typedef struct {
    int kinds[2];
    double a[2], b[2], n[2], speed;
} oscillator;

static const char *force_text(int kind, double a, double b, double n)
{
    switch (kind) {
    case WALL:
        return string_of("(%g/(1 + %g - x))^%g", a / 10, b, 2 * n + 1);
    case FLAT:
        return string_of("%g*sin(%g*x)^%g", a, 1 + b, 4 * n);
    case BUMP:
        return string_of("%g*exp(-(%g*(x - %g))^2)", 5 * a, 40 * n, b);
    case TAIL:
        return string_of("%g*tanh(%g*(x - %g))", a, 50 * n, b);
    case PULSE:
        return string_of("%g/(1 + (%g*(t - %g))^%g)", 5 * a, 30 * n, 2 * b, 2 * n);
    default:
        return string_of("%g*x'^3*exp(-%g*t)", a, n);
    }
}

static double force_value(int kind, double a, double b, double n, const double *y, double t)
{
    switch (kind) {
    case WALL:
        return pow(a / 10 / (1 + b - y[0]), 2 * n + 1);
    case FLAT:
        return a * pow(sin((1 + b) * y[0]), 4 * n);
    case BUMP:
        return 5 * a * exp(-pow(40 * n * (y[0] - b), 2));
    case TAIL:
        return a * tanh(50 * n * (y[0] - b));
    case PULSE:
        return 5 * a / (1 + pow(30 * n * (t - 2 * b), 2 * n));
    default:
        return a * pow(y[1], 3) * exp(-n * t);
    }
}

static void rates_of(double *rate, const double *y, double t, const void *data)
{
    const oscillator *o = data;
    rate[0] = y[1];
    rate[1] = 0;
    for (int i = 0; i < 2; i++)
        rate[1] -= force_value(o->kinds[i], o->a[i], o->b[i], o->n[i], y, t);
}

static const double *last_row(const char *model, double until)
{
    msd_simulation *s;
    msd_table *table;
    OK(msd_simulation_new(&s, system_of(model), NULL, &problem));
    OK(msd_simulation_set_step(KEEP(simulation, s), until, &problem));
    OK(msd_simulation_set_end(s, until, &problem));
    OK(msd_simulation_run(&table, s, &problem));
    const size_t width = msd_table_column_count(table);
    return rows_of(table) + width;
}

START_TEST(adaptive_steps_agree_with_small_fixed_ones)
{
    uint64_t seed = (uint64_t)_i;
    oscillator o = {{_i % KINDS, draw(&seed, 0, KINDS - 1)}, .speed = draw(&seed, 10, 30) / 10.};
    const char *model = string_of("init x' = %g; output x, v = x'; x'' = 0", o.speed);
    for (int i = 0; i < 2; i++) {
        o.a[i] = draw(&seed, 1, 10) / 10.;
        o.b[i] = draw(&seed, 1, 9) / 10.;
        o.n[i] = draw(&seed, 2, 6);
        model = string_of("%s - %s", model, force_text(o.kinds[i], o.a[i], o.b[i], o.n[i]));
    }
    double coarse[2] = {0, o.speed}, fine[2] = {0, o.speed};
    runge_kutta(coarse, 2, rates_of, &o, 3, 60000);
    runge_kutta(fine, 2, rates_of, &o, 3, 120000);
    const double *row = last_row(model, 3);
    for (int k = 0; k < 2; k++) {
        WITHIN(coarse[k], fine[k], 1e-7);
        WITHIN(row[1 + k], fine[k], 1e-7);
    }
}
END_TEST

/* x' = a (t - T) x is back at its start at 2 T, after falling by exp(-a T^2/2). */
START_TEST(motion_that_decays_and_grows_again_keeps_its_digits)
{
    uint64_t seed = (uint64_t)_i;
    const int a = draw(&seed, 1, 4), turn = draw(&seed, 5, 15), size = draw(&seed, -9, 9);
    const char *model = string_of("x' = %d*(t - %d)*x; init x = 1e%d", a, turn, size);
    NEAR(last_row(model, 2 * turn)[1], pow(10, size), 1e-8);
}
END_TEST

static const struct {
    const char *model;
    double t, value;
} SLOW_OR_LARGE[] = {
    {"x' = -x^3; init x = 1e6", 5e5, 1e-3},                      /* 1/sqrt(2 t + 1e-12) */
    {"x'' = -x'*abs(x'); init x' = 1", 1e9, 20.723265837946411}, /* ln(1 + v t) */
    {"x'' = -x'*abs(x'); init x' = 1e8", 1e9, 39.143946580898778},
    {"x'' = -x'^2*sign(x'); init x' = 1e8", 1e9, 39.143946580898778},
    {"mass 1 at x; friction 1 from x to ground static 2; force 2*tanh(t) on x; output y = 1 + x",
     50, 1},
    {"x'' = -(0.001/(1 - x))^25; init x' = 1; output v = x'", 5, -1},
};

START_TEST(what_is_only_slow_or_large_is_followed)
{
    NEAR(last_row(SLOW_OR_LARGE[_i].model, SLOW_OR_LARGE[_i].t)[1], SLOW_OR_LARGE[_i].value, 1e-8);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, adaptive_steps_agree_with_small_fixed_ones, 0, 36);
    tcase_add_loop_test(tests, motion_that_decays_and_grows_again_keeps_its_digits, 0, 6);
    tcase_add_loop_test(tests, what_is_only_slow_or_large_is_followed, 0, COUNT_OF(SLOW_OR_LARGE));
}
