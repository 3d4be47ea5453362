#include "sim/ledger.h"

#include "sim/dense.h"

#include <math.h>

void ledger_init(ledger *l, const flow *f)
{
    const msd_system *system = f->d->system;
    *l = (ledger){f, .last_inputs = NEW(double, f->d->inputs)};
    FOR_EACH (const energy_product, p, system->energy, system->energy_count)
        if (p->kind <= ENERGY_POTENTIAL)
            l->energy[p->kind] += ratfn_get_double(&system->outputs[p->left].before) *
                                  ratfn_get_double(&system->outputs[p->right].before);
}

void ledger_clear(ledger *l)
{
    for (int k = 0; k < 2; k++) {
        memory_free(l->favoured.matrix[k]);
        memory_free(l->other.matrix[k]);
    }
    memory_free(l->last_inputs);
}

/* Returns the rise in stored energy. */
static double take_stock(ledger *l, const double *z)
{
    const dynamics *d = l->flow->d;
    double stored[2] = {0, 0};
    FOR_EACH (const energy_product, p, d->system->energy, d->system->energy_count)
        if (p->kind <= ENERGY_POTENTIAL)
            stored[p->kind] +=
                weighted(&d->readings[p->left], z) * weighted(&d->readings[p->right], z);
    double rise = (stored[0] - l->energy[0]) + (stored[1] - l->energy[1]);
    memcpy(l->energy, stored, sizeof stored);
    memcpy(l->last_inputs, z + input_index(d, 0, 0), (size_t)d->inputs * sizeof *z);
    return rise;
}

/* Whether a damper's rate of stretch follows the slope of an input that jumps. */
static bool jerks_a_damper(const ledger *l, const double *z)
{
    const dynamics *d = l->flow->d;
    for (slong i = 0; i < d->inputs; i++) {
        double now = z[input_index(d, i, 0)], slope = z[input_index(d, i, 1)];
        if (fabs(now - l->last_inputs[i]) <=
            1e-9 * (fabs(now) + fabs(slope) + fabs(l->last_inputs[i])))
            continue;
        FOR_EACH (const energy_product, p, d->system->energy, d->system->energy_count)
            for (slong k = 0; p->kind == ENERGY_DISSIPATED && k < d->readings[p->left].count; k++)
                if (d->readings[p->left].weights[k].index == input_index(d, i, 1))
                    return true;
    }
    return false;
}

void ledger_jump(ledger *l, const double *z, double t)
{
    if (!l->warned && jerks_a_damper(l, z)) {
        l->warned = true;
        model_warn(l->flow->d->system->model, NOWHERE,
                   "at t = %g a moved point jumps across a damper, which takes infinite energy; "
                   "that is left out of both 'work' and 'dissipated'",
                   t);
    }
    l->energy[ENERGY_WORK] += take_stock(l, z);
}

static double *power_form(const dynamics *d, energy_kind kind)
{
    double *q = NEW(double, d->size * d->size);
    FOR_EACH (const energy_product, p, d->system->energy, d->system->energy_count) {
        const weighted_sum *left = &d->readings[p->left], *right = &d->readings[p->right];
        if (p->kind != kind)
            continue;
        FOR_EACH (const weight, a, left->weights, left->count)
            FOR_EACH (const weight, b, right->weights, right->count)
                if (a->index < d->size && b->index < d->size)
                    q[a->index * d->size + b->index] += a->value * b->value;
    }
    return q;
}

static void transpose(double *t, const double *m, slong n, double diagonal)
{
    for (slong i = 0; i < n; i++)
        for (slong j = 0; j < n; j++)
            t[i * n + j] = m[j * n + i] + (i == j ? diagonal : 0);
}

/* The integral of exp(M^T t) Q exp(M t) over a short step by Taylor's series, then doubled:
 * W(2h) = W + Phi^T W Phi. */
static double *integrate(const flow *f, energy_kind kind, double dt)
{
    enum { TERMS = 22 };
    const slong n = f->d->size, area = n * n;
    int doublings = dt > f->base ? ilogb(dt) - ilogb(f->base) + 1 : 0;
    const double h = ldexp(dt, -doublings);
    double *w = NEW(double, area), *x = power_form(f->d, kind), *work = NEW(double, 3 * area);
    double *turned = work, *product = work + area, *e = work + 2 * area;
    transpose(turned, f->d->matrix, n, 0);
    for (int k = 1; k <= TERMS; k++) {
        for (slong i = 0; i < area; i++)
            w[i] += x[i] *= h / k;
        matrix_multiply(product, turned, x, n, false);
        matrix_multiply(product, x, f->d->matrix, n, true);
        memcpy(x, product, (size_t)area * sizeof *x);
    }
    flow_short_step(e, f, h);
    for (; doublings > 0; doublings--) {
        transpose(turned, e, n, 1);
        memcpy(product, w, (size_t)area * sizeof *w);
        matrix_multiply(product, w, e, n, true);
        matrix_multiply(w, turned, product, n, true);
        matrix_double_step(e, product, n);
    }
    memory_free(x);
    memory_free(work);
    return w;
}

void ledger_step(ledger *l, const double *from, const double *to, double dt)
{
    const slong n = l->flow->d->size;
    step_integrals *s = dt == l->flow->favoured_step ? &l->favoured : &l->other;
    for (int k = 0; k < 2; k++) {
        if (s->step != dt) {
            memory_free(s->matrix[k]);
            s->matrix[k] = integrate(l->flow, ENERGY_DISSIPATED + k, dt);
        }
        double gain = 0;
        for (slong i = 0; i < n; i++)
            for (slong j = 0; j < n; j++)
                gain += from[i] * s->matrix[k][i * n + j] * from[j];
        l->energy[ENERGY_DISSIPATED + k] += gain;
    }
    s->step = dt;
    take_stock(l, to);
}
