#include "sim/flow.h"

#include "sim/dense.h"
#include "sim/exponential.h"

#include <math.h>

void flow_init(flow *f, const dynamics *d)
{
    *f = (flow){d, .base = ldexp(1, -2 - ilogb(fmax(d->norm, 1e-100))),
                .scratch = NEW(double, 2 * d->size)};
}

void flow_clear(flow *f)
{
    for (slong k = 0; k < f->rung_count; k++)
        memory_free(f->rungs[k]);
    memory_free(f->rungs);
    memory_free(f->favoured);
    memory_free(f->scratch);
    *f = (flow){0};
}

msd_status flow_favour(flow *f, double step, msd_error *error)
{
    exponential e;
    TRY(exponential_init(&e, f->d->exact_rates, f->d->size, step, error));
    while (e.doublings_left)
        exponential_double(&e);
    memory_free(f->favoured);
    f->favoured = NEW(double, e.n *e.n);
    f->favoured_step = step;
    exponential_get(f->favoured, &e);
    exponential_clear(&e);
    return MSD_OK;
}

/* Adds (exp(M h) - I) z to `sum`, which may be z. Two extra terms carry the inputs through. */
static void add_series(double *sum, const double *z, const flow *f, double h)
{
    const dynamics *d = f->d;
    double *now = f->scratch, *next = now + d->size, left = 1;
    memcpy(now, z, (size_t)d->size * sizeof *z);
    for (int k = 1; left > 1e-17; k++) {
        double share = h / k;
        for (slong i = 0; i < d->size; i++) {
            next[i] = weighted(&d->rates[i], now) * share;
            sum[i] += next[i];
        }
        double *spare = now;
        now = next;
        next = spare;
        left *= k < 2 ? 1 : d->norm * h / (k + 1);
    }
}

void flow_short_step(double *e, const flow *f, double h)
{
    const slong n = f->d->size;
    double *unit = NEW(double, 2 * n), *column = unit + n;
    for (slong j = 0; j < n; j++) {
        memset(unit, 0, 2 * (size_t)n * sizeof *unit);
        unit[j] = 1;
        add_series(column, unit, f, h);
        for (slong i = 0; i < n; i++)
            e[i * n + j] = column[i];
    }
    memory_free(unit);
}

static const double *rung(flow *f, slong k)
{
    const slong n = f->d->size;
    while (f->rung_count <= k) {
        double *e = NEW(double, n *n);
        if (f->rung_count == 0) {
            flow_short_step(e, f, f->base);
        } else {
            double *scratch = NEW(double, n *n);
            memcpy(e, f->rungs[f->rung_count - 1], (size_t)(n * n) * sizeof *e);
            matrix_double_step(e, scratch, n);
            memory_free(scratch);
        }
        *APPEND(f->rungs, f->rung_count) = e;
    }
    return f->rungs[k];
}

static void apply(double *z, const flow *f, const double *e)
{
    const slong n = f->d->size, moving = n - f->d->inputs;
    for (slong i = 0; i < moving; i++) {
        double sum = 0;
        for (slong j = 0; j < n; j++)
            sum += e[i * n + j] * z[j];
        f->scratch[i] = sum;
    }
    for (slong i = 0; i < moving; i++)
        z[i] += f->scratch[i];
}

void flow_advance(double *z, flow *f, double dt)
{
    if (f->favoured && dt == f->favoured_step) {
        apply(z, f, f->favoured);
        return;
    }
    while (dt >= f->base) {
        int k = ilogb(dt) - ilogb(f->base);
        apply(z, f, rung(f, k));
        dt -= ldexp(f->base, k);
    }
    if (dt > 0)
        add_series(z, z, f, dt);
}
