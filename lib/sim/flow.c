#include "sim/flow.h"

#include "base/number.h"
#include "sim/dense.h"

#include <cblas.h>
#include <math.h>

void flow_init(flow *f, const dynamics *d)
{
    *f = (flow){d, .base = ldexp(1, -2 - ilogb(fmax(d->norm, 1e-100))),
                .scratch = NEW(double, 2 * d->size)};
}

void flow_clear(flow *f)
{
    for (slong k = 0; k < f->rung_count; k++) {
        if (f->precise_rungs)
            arb_mat_clear(f->precise_rungs + k);
        else
            memory_free(f->rungs[k]);
    }
    for (slong k = 0; f->precise_readings && k < f->d->outputs; k++)
        _arb_vec_clear(f->precise_readings[k], f->d->size);
    banded_free(f->banded);
    precise_clear(&f->precise);
    memory_free(f->precise_readings);
    memory_free(f->precise_rungs);
    memory_free(f->rungs);
    memory_free(f->scratch);
    *f = (flow){0};
}

void flow_state_init(flow_state *s, const flow *f)
{
    *s = (flow_state){NEW(double, f->d->size), NULL};
    flow_state_reset(s, f);
}

void flow_state_clear(flow_state *s, const flow *f)
{
    if (s->precise)
        _arb_vec_clear(s->precise, f->d->size);
    memory_free(s->z);
    *s = (flow_state){0};
}

void flow_state_reset(flow_state *s, const flow *f)
{
    const dynamics *d = f->d;
    memset(s->z, 0, (size_t)d->size * sizeof *s->z);
    FOR_EACH (const term, t, d->exact_start.terms, d->exact_start.count)
        s->z[t->signal] = ratfn_get_double(&t->coefficient);
    if (s->precise)
        _arb_vec_clear(s->precise, d->size);
    s->precise = f->precise.precision
                     ? precise_vector(&d->exact_start, d->size, f->precise.precision)
                     : NULL;
}

void flow_state_copy(flow_state *s, const flow_state *other, const flow *f)
{
    memcpy(s->z, other->z, (size_t)f->d->size * sizeof *s->z);
    if (s->precise)
        _arb_vec_set(s->precise, other->precise, f->d->size);
}

static void take_from_doubles(const flow_state *s, slong first, slong end)
{
    for (slong i = first; i < end; i++)
        arb_set_d(s->precise + i, s->z[i]);
}

static void round_states(flow_state *s, const dynamics *d)
{
    for (slong i = 0; i < d->states; i++)
        s->z[i] = ball_to_double(s->precise + i);
}

void flow_state_adopt(flow_state *s, const flow *f)
{
    if (f->precise.precision && !s->precise)
        s->precise = _arb_vec_init(f->d->size);
    if (s->precise)
        take_from_doubles(s, 0, f->d->size);
}

/* Adds (exp(M h) - I) z to `sum`, which may be z. The first terms carry the
 * inputs' derivatives through. */
static void add_series(double *sum, const double *z, const flow *f, double h)
{
    const dynamics *d = f->d;
    double *now = f->scratch, *next = now + d->size, left = 1;
    memcpy(now, z, (size_t)d->size * sizeof *z);
    for (slong k = 1; left > 1e-17; k++) {
        const double share = h / (double)k;
        for (slong i = 0; i < d->size; i++)
            sum[i] += next[i] = weighted(&d->rates[i], now) * share;
        double *spare = now;
        now = next;
        next = spare;
        left *= k < FLINT_MAX(d->depth, 2) ? 1 : d->norm * h / (double)(k + 1);
    }
}

static void fill_by_series(double *e, const flow *f, double h)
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

static void add_rung(flow *f)
{
    const slong n = f->d->size;
    if (f->precise_rungs) {
        arb_mat_struct *e = APPEND(f->precise_rungs, f->rung_count);
        arb_mat_init(e, n, n);
        arb_mat_set(e, e - 1);
        precise_double(e, &f->precise);
        return;
    }
    double *e = NEW(double, n *n);
    if (f->rung_count == 0) {
        fill_by_series(e, f, f->base);
    } else {
        double *scratch = NEW(double, n *n);
        memcpy(e, f->rungs[f->rung_count - 1], (size_t)(n * n) * sizeof *e);
        matrix_double_step(e, scratch, n);
        memory_free(scratch);
    }
    *APPEND(f->rungs, f->rung_count) = e;
}

static void climb(flow_state *s, flow *f, slong rung)
{
    while (f->rung_count <= rung)
        add_rung(f);
    if (s->precise) {
        precise_apply(s->precise, f->precise_rungs + rung, f->precise.precision);
        return;
    }
    const slong n = f->d->size;
    enum { WORTH_BLAS = 64 };
    const double *e = f->rungs[rung];
    if (n >= WORTH_BLAS)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)n, (int)n, 1, e, (int)n, s->z, 1, 0,
                    f->scratch, 1);
    for (slong i = 0; i < n && n < WORTH_BLAS; i++) {
        /* Below the states, M and so each rung is upper triangular. */
        double sum = 0;
        for (slong j = i < f->d->states ? 0 : i + 1; j < n; j++)
            sum += e[i * n + j] * s->z[j];
        f->scratch[i] = sum;
    }
    for (slong i = 0; i < n; i++)
        s->z[i] += f->scratch[i];
}

void flow_advance(flow_state *s, flow *f, double dt)
{
    const dynamics *d = f->d;
    if (f->banded) {
        banded_advance(s->z, f->banded, dt);
        return;
    }
    if (s->precise)
        take_from_doubles(s, d->states, d->size);
    for (const double shortest = ldexp(f->base, (int)f->first_rung); dt >= shortest;) {
        int rung = ilogb(dt) - ilogb(f->base);
        rung -= ldexp(f->base, rung) > dt;
        climb(s, f, rung);
        dt -= ldexp(f->base, rung);
    }
    if (s->precise) {
        if (dt > 0)
            precise_advance(s->precise, &f->precise, dt);
        round_states(s, d);
        return;
    }
    for (slong parts = (slong)ceil(fmax(2 * d->norm * dt, dt > 0)), k = 0; k < parts; k++)
        add_series(s->z, s->z, f, dt / (double)parts);
}

void flow_kick(flow_state *s, const flow *f, slong input, double weight)
{
    const dynamics *d = f->d;
    if (f->banded) {
        banded_settle(s->z, f->banded, input, weight);
        return;
    }
    const slong column = d->places[input].first;
    for (slong i = 0; i < d->states; i++)
        s->z[i] += d->matrix[i * d->size + column] * weight;
    if (!s->precise)
        return;
    arf_t size;
    arf_init(size);
    arf_set_d(size, weight);
    for (slong i = 0; i < d->states; i++)
        for (slong k = 0; k < d->exact_rates[i].count; k++)
            if (d->exact_rates[i].terms[k].signal == column)
                arf_addmul(arb_midref(s->precise + i), arb_midref(f->precise.entries[i] + k), size,
                           f->precise.precision, ARF_RND_DOWN);
    arf_clear(size);
    round_states(s, d);
}

double flow_read(const flow_state *s, const flow *f, slong output)
{
    const dynamics *d = f->d;
    if (!s->precise)
        return weighted(&d->readings[output], s->z);
    arb_t sum;
    arb_init(sum);
    take_from_doubles(s, d->states, d->size);
    arb_approx_dot(sum, NULL, 0, f->precise_readings[output], 1, s->precise, 1, d->size,
                   f->precise.precision);
    const double value = ball_to_double(sum);
    arb_clear(sum);
    return value;
}
