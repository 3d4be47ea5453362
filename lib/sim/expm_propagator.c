#include "sim/expm_propagator.h"

#include "base/number.h"
#include "numeric/matrix_dense.h"

#include <cblas.h>
#include <math.h>

void propagator_init(propagator *f, const dynamics *d)
{
    *f = (propagator){d, .base = ldexp(1, -2 - ilogb(fmax(d->norm, 1e-100))),
                      .scratch = NEW(double, 2 * d->size)};
}

void propagator_clear(propagator *f)
{
    for (slong k = 0; k < f->power_count; k++) {
        if (f->arb_powers)
            arb_mat_clear(f->arb_powers + k);
        else
            memory_free(f->expm_powers[k]);
    }
    for (slong k = 0; f->precise_readings && k < f->d->outputs; k++)
        _arb_vec_clear(f->precise_readings[k], f->d->size);
    banded_free(f->banded);
    precise_clear(&f->precise);
    memory_free(f->precise_readings);
    memory_free(f->arb_powers);
    memory_free(f->expm_powers);
    memory_free(f->scratch);
    *f = (propagator){0};
}

void propagator_state_init(propagator_state *s, const propagator *f)
{
    *s = (propagator_state){NEW(double, f->d->size), NULL};
    propagator_state_reset(s, f);
}

void propagator_state_clear(propagator_state *s, const propagator *f)
{
    if (s->precise)
        _arb_vec_clear(s->precise, f->d->size);
    memory_free(s->z);
    *s = (propagator_state){0};
}

void propagator_state_reset(propagator_state *s, const propagator *f)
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

void propagator_state_copy(propagator_state *s, const propagator_state *other, const propagator *f)
{
    memcpy(s->z, other->z, (size_t)f->d->size * sizeof *s->z);
    if (s->precise)
        _arb_vec_set(s->precise, other->precise, f->d->size);
}

static void take_from_doubles(const propagator_state *s, slong first, slong end)
{
    for (slong i = first; i < end; i++)
        arb_set_d(s->precise + i, s->z[i]);
}

static void round_states(propagator_state *s, const dynamics *d)
{
    for (slong i = 0; i < d->states; i++)
        s->z[i] = ball_to_double(s->precise + i);
}

void propagator_state_adopt(propagator_state *s, const propagator *f)
{
    if (f->precise.precision && !s->precise)
        s->precise = _arb_vec_init(f->d->size);
    if (s->precise)
        take_from_doubles(s, 0, f->d->size);
}

/* Adds (exp(M h) - I) z to `sum`, which may be z. The first terms carry the
 * inputs' derivatives through. */
static void add_series(double *sum, const double *z, const propagator *f, double h)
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

static void fill_by_series(double *e, const propagator *f, double h)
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

static void add_power(propagator *f)
{
    const slong n = f->d->size;
    if (f->arb_powers) {
        arb_mat_struct *e = APPEND(f->arb_powers, f->power_count);
        arb_mat_init(e, n, n);
        arb_mat_set(e, e - 1);
        precise_double(e, &f->precise);
        return;
    }
    double *e = NEW(double, n *n);
    if (f->power_count == 0) {
        fill_by_series(e, f, f->base);
    } else {
        double *scratch = NEW(double, n *n);
        memcpy(e, f->expm_powers[f->power_count - 1], (size_t)(n * n) * sizeof *e);
        matrix_double_step(e, scratch, n);
        memory_free(scratch);
    }
    *APPEND(f->expm_powers, f->power_count) = e;
}

static void apply_power(propagator_state *s, propagator *f, slong doublings)
{
    while (f->power_count <= doublings)
        add_power(f);
    if (s->precise) {
        precise_apply(s->precise, f->arb_powers + doublings, f->precise.precision);
        return;
    }
    const slong n = f->d->size;
    enum { WORTH_BLAS = 64 };
    const double *e = f->expm_powers[doublings];
    if (n >= WORTH_BLAS)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)n, (int)n, 1, e, (int)n, s->z, 1, 0,
                    f->scratch, 1);
    for (slong i = 0; i < n && n < WORTH_BLAS; i++) {
        /* Below the states, M and so each power is upper triangular. */
        double sum = 0;
        for (slong j = i < f->d->states ? 0 : i + 1; j < n; j++)
            sum += e[i * n + j] * s->z[j];
        f->scratch[i] = sum;
    }
    for (slong i = 0; i < n; i++)
        s->z[i] += f->scratch[i];
}

void propagator_advance(propagator_state *s, propagator *f, double dt)
{
    const dynamics *d = f->d;
    if (f->banded) {
        banded_advance(s->z, f->banded, dt);
        return;
    }
    if (s->precise)
        take_from_doubles(s, d->states, d->size);
    for (const double shortest = ldexp(f->base, (int)f->first_power); dt >= shortest;) {
        int doublings = ilogb(dt) - ilogb(f->base);
        doublings -= ldexp(f->base, doublings) > dt;
        apply_power(s, f, doublings);
        dt -= ldexp(f->base, doublings);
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

void propagator_kick(propagator_state *s, const propagator *f, slong input, double weight)
{
    const dynamics *d = f->d;
    if (f->banded) {
        banded_apply_jump(s->z, f->banded, input, weight);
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

double propagator_read(const propagator_state *s, const propagator *f, slong output)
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
