#include "sim/methods.h"

#include "base/number.h"

#include <lapacke.h>
#include <math.h>

static msd_status prepare_exact(runner *r, double dt, msd_error *error)
{
    return flow_favour(&r->flow, dt, error);
}

static msd_status prepare_explicit(runner *r, double dt, msd_error *error)
{
    (void)error;
    r->flow.favoured_step = dt;
    return MSD_OK;
}

static void rates_at(double *rates, const dynamics *d, const double *z)
{
    for (slong i = 0; i < d->states; i++)
        rates[i] = weighted(&d->rates[i], z);
}

static void inputs_at(double *z, runner *r, double t, double inside)
{
    for (slong i = 0; i < r->d.inputs; i++) {
        feed_enter(&r->feeds[i], inside);
        feed_read(&z[input_index(&r->d, i, 0)], &r->feeds[i], t, 0);
    }
}

/* Adds dt times the rates to the states. The ledger follows the exact path from the same start,
 * so an imbalance in it is the method's error. */
static void finish_step(runner *r, const double *rates, double to, double dt)
{
    inputs_at(r->work + r->d.length, r, to, just_past(to, -dt));
    runner_aim(r, to, dt);
    for (slong i = 0; i < r->d.states; i++)
        r->z[i] += dt * rates[i];
    inputs_at(r->z, r, to, just_past(to, -dt));
    if (r->ledger)
        ledger_step(r->ledger, r->before, r->z, dt);
    r->t = to;
    runner_read_inputs(r, dt);
}

static void advance_euler(runner *r, double to, double dt)
{
    rates_at(r->work, &r->d, r->z);
    finish_step(r, r->work, to, dt);
}

static void advance_rk4(runner *r, double to, double dt)
{
    const dynamics *d = &r->d;
    double *sum = r->work, *stage = sum + d->length, *rates = stage + d->length;
    memcpy(stage, r->z, (size_t)d->length * sizeof *stage);
    for (int k = 0; k < 4; k++) {
        rates_at(rates, d, stage);
        for (slong i = 0; i < d->states; i++) {
            sum[i] = (k ? sum[i] : 0) + rates[i] / (k == 0 || k == 3 ? 6 : 3);
            stage[i] = r->z[i] + rates[i] * (k < 2 ? dt / 2 : dt);
        }
        if (k == 0)
            inputs_at(stage, r, r->t + dt / 2, r->t + dt / 2);
        if (k == 2)
            inputs_at(stage, r, to, just_past(to, -dt));
    }
    finish_step(r, sum, to, dt);
}

/* Inverts I - A dt/2. */
static msd_status prepare_trapezoid(runner *r, double dt, msd_error *error)
{
    const lapack_int n = (lapack_int)r->d.states;
    double *m = NEW(double, (slong)n *n);
    lapack_int *pivots = NEW(lapack_int, n);
    r->implicit = NEW(double, (slong)n *n);
    for (slong i = 0; i < n; i++) {
        r->implicit[i * n + i] = 1;
        for (slong j = 0; j < n; j++)
            m[i * n + j] = (i == j) - r->d.matrix[i * r->d.size + j] * dt / 2;
    }
    memory_check_room_for_blas();
    /* Read by columns it is the transpose, and so is its inverse. */
    lapack_int info = n ? LAPACKE_dgesv(LAPACK_COL_MAJOR, n, n, m, n, pivots, r->implicit, n) : 0;
    memory_free(m);
    memory_free(pivots);
    if (info != 0)
        return FAIL(error, MSD_INVALID,
                    "the trapezoid rule fails when 2/dt is a pole; take a step other than %g", dt);
    return prepare_explicit(r, dt, error);
}

static void advance_trapezoid(runner *r, double to, double dt)
{
    const dynamics *d = &r->d;
    double *slope = r->work, *middle = slope + d->length, *rates = middle + d->length;
    memcpy(middle, r->z, (size_t)d->length * sizeof *middle);
    inputs_at(middle, r, to, just_past(to, -dt));
    for (slong i = input_index(d, 0, 0); i < input_index(d, 0, 1); i++)
        middle[i] = (middle[i] + r->z[i]) / 2;
    rates_at(rates, d, middle);
    for (slong i = 0; i < d->states; i++) {
        slope[i] = 0;
        for (slong j = 0; j < d->states; j++)
            slope[i] += r->implicit[i * d->states + j] * rates[j];
    }
    finish_step(r, slope, to, dt);
}

static double complex growth_euler(double complex z)
{
    return 1 + z;
}

static double complex growth_rk4(double complex z)
{
    return 1 + z * (1 + z / 2 * (1 + z / 3 * (1 + z / 4)));
}

static const stepping_method METHODS[] = {
    [MSD_EXACT] = {"exact", prepare_exact, runner_advance, NULL},
    [MSD_EULER] = {"euler", prepare_explicit, advance_euler, growth_euler},
    [MSD_RK4] = {"rk4", prepare_explicit, advance_rk4, growth_rk4},
    [MSD_TRAPEZOID] = {"trapezoid", prepare_trapezoid, advance_trapezoid, NULL},
};

const stepping_method *method_get(msd_method method)
{
    return (size_t)method < (size_t)COUNT_OF(METHODS) ? &METHODS[method] : NULL;
}

msd_status msd_method_find(msd_method *method, const char *name, msd_error *error)
{
    for (int i = 0; i < COUNT_OF(METHODS); i++)
        if (!strcmp(name, METHODS[i].name)) {
            *method = (msd_method)i;
            return MSD_OK;
        }
    return FAIL(error, MSD_INVALID, "there is no method '%s'; use exact, euler, rk4 or trapezoid",
                name);
}

static bool is_stable(const stepping_method *method, const seeds *poles, double dt)
{
    for (slong i = 0; i < poles->count; i++) {
        double complex p = poles->points[i];
        if (creal(p) <= 1e-12 * cabs(p) &&
            cabs(method->growth(CMPLX(fmin(creal(p), 0), cimag(p)) * dt)) > 1 + 1e-15)
            return false;
    }
    return true;
}

void method_check_stability(const stepping_method *method, const seeds *poles, double dt,
                            const msd_model *model)
{
    if (!method->growth || is_stable(method, poles, dt))
        return;
    bool undamped = false;
    for (slong i = 0; i < poles->count; i++)
        undamped |= fabs(creal(poles->points[i])) < 1e-12 * cabs(poles->points[i]);
    if (undamped && cabs(method->growth(0.01 * I)) > 1) {
        model_warn(model, NOWHERE,
                   "%s is unstable on an undamped mode at any step, so the result grows when it "
                   "should not; use the exact, rk4 or trapezoid method",
                   method->name);
        return;
    }
    double limit = dt;
    while (!is_stable(method, poles, limit))
        limit *= 0.98;
    model_warn(model, NOWHERE,
               "%s is unstable at a step of %g, so the result grows when it should not; it is "
               "stable below %.2g, so try a step of %g",
               method->name, dt, limit, round_up_tidily(limit / 3));
}
