#include "sim/expm_propagator.h"

#include "base/number.h"
#include "base/tolerances.h"
#include "numeric/matrix_dense.h"

#include <cblas.h>
#include <math.h>

enum { WORTH_BLAS = 64 };

void propagator_init(propagator *f, const dynamics *d)
{
    *f = (propagator){&EXPM_IN_DOUBLES, d, .base = ldexp(1, -2 - ilogb(fmax(d->norm, TINY_FACTOR))),
                      .scratch = NEW(double, 2 * d->size)};
}

void propagator_clear(propagator *f)
{
    if (f->method)
        f->method->clear(f);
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
    sparse_scatter(s->z, &d->start, 0);
    if (s->precise)
        _arb_vec_clear(s->precise, d->size);
    s->precise =
        f->precise.precision ? precise_vector(&d->start, 0, d->size, f->precise.precision) : NULL;
}

void propagator_state_copy(propagator_state *s, const propagator_state *other, const propagator *f)
{
    memcpy(s->z, other->z, (size_t)f->d->size * sizeof *s->z);
    if (s->precise)
        _arb_vec_set(s->precise, other->precise, f->d->size);
}

void propagator_state_adopt(propagator_state *s, const propagator *f)
{
    if (f->precise.precision && !s->precise)
        s->precise = _arb_vec_init(f->d->size);
    for (slong i = 0; s->precise && i < f->d->size; i++)
        arb_set_d(s->precise + i, s->z[i]);
}

/* Adds (exp(M h) - I) z to `sum`, which may be z. The first terms carry the
 * inputs' derivatives through. */
static void add_series(double *sum, const double *z, const propagator *f, double h)
{
    const dynamics *d = f->d;
    double *now = f->scratch, *next = now + d->size, left = 1;
    memcpy(now, z, (size_t)d->size * sizeof *z);
    for (slong k = 1; left > BELOW_LAST_BIT; k++) {
        const double share = h / (double)k;
        for (slong i = 0; i < d->size; i++)
            sum[i] += next[i] = sparse_dot(&d->rates, i, now) * share;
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

/* The derivatives of a steady input are zero, and are passed over. */
static slong count_used(const propagator_state *s, const dynamics *d)
{
    slong used = d->size;
    while (used > d->states && s->z[used - 1] == 0)
        used--;
    return used;
}

static void apply_power(propagator_state *s, propagator *f, slong doublings)
{
    while (f->power_count <= doublings)
        add_power(f);
    const slong n = f->d->size;
    const double *e = f->expm_powers[doublings];
    if (n >= WORTH_BLAS)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)n, (int)n, 1, e, (int)n, s->z, 1, 0,
                    f->scratch, 1);
    const slong used = count_used(s, f->d);
    for (slong i = 0; i < used && n < WORTH_BLAS; i++) {
        /* Below the states, M and so each power is upper triangular. */
        double sum = 0;
        for (slong j = i < f->d->states ? 0 : i + 1; j < used; j++)
            sum += e[i * n + j] * s->z[j];
        f->scratch[i] = sum;
    }
    for (slong i = 0; i < used; i++)
        s->z[i] += f->scratch[i];
}

enum { LANES = 2 };
typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));

/* The matrix has its rows in groups of LANES, and each group by columns. */
static inline void multiply_in_lanes(lanes *product, const lanes *matrix, slong groups,
                                     const double *z, slong columns)
{
    for (slong g = 0; g < groups; g++) {
        lanes sum = {0};
        for (slong j = 0; j < columns; j++)
            sum += *matrix++ * z[j];
        product[g] = sum;
    }
}

bool propagator_repeat(double *rows, slong stride, slong count, propagator_state *s,
                       const propagator *f, double dt, const size_t *outputs, slong output_count)
{
    const dynamics *d = f->d;
    if (dt != f->usual_step || d->size >= WORTH_BLAS || output_count >= WORTH_BLAS)
        return false;
    const slong used = count_used(s, d), state_groups = (d->states + LANES - 1) / LANES,
                output_groups = (output_count + LANES - 1) / LANES;
    AUTO_FREE lanes *power = NEW(lanes, (state_groups + output_groups) * used + 1);
    lanes *readings = power + state_groups * used, product[WORTH_BLAS / LANES] = {0};
    for (slong i = 0; i < d->states; i++)
        for (slong j = 0; j < used; j++)
            power[i / LANES * used + j][i % LANES] =
                f->expm_powers[f->usual_power][i * d->size + j];
    for (slong k = 0; k < output_count; k++)
        FOR_ROW (e, &d->readings, (slong)outputs[k])
            if (e->column < used)
                readings[k / LANES * used + e->column][k % LANES] = e->value;
    for (double *row = rows; row < rows + count * stride; row += stride) {
        multiply_in_lanes(product, power, state_groups, s->z, used);
        for (slong i = 0; i < d->states; i++)
            s->z[i] += ((const double *)product)[i];
        multiply_in_lanes(product, readings, output_groups, s->z, used);
        for (slong k = 0; k < output_count; k++)
            row[k] = ((const double *)product)[k];
    }
    return true;
}

slong propagator_next_power(const propagator *f, double *dt)
{
    if (!(*dt >= ldexp(f->base, (int)f->first_power)))
        return -1;
    int doublings = ilogb(*dt) - ilogb(f->base);
    doublings -= ldexp(f->base, doublings) > *dt;
    *dt -= ldexp(f->base, doublings);
    return doublings;
}

static void advance(propagator_state *s, propagator *f, double dt)
{
    const double whole = dt;
    if (dt > 0 && dt == f->usual_step) {
        apply_power(s, f, f->usual_power);
        return;
    }
    for (slong k, count = 0; (k = propagator_next_power(f, &dt)) >= 0; count++) {
        apply_power(s, f, k);
        if (count == 0 && dt == 0) {
            f->usual_step = whole;
            f->usual_power = k;
        }
    }
    for (slong parts = (slong)ceil(fmax(2 * f->d->norm * dt, dt > 0)), k = 0; k < parts; k++)
        add_series(s->z, s->z, f, dt / (double)parts);
}

static void jump(propagator_state *s, propagator *f, slong input, double weight)
{
    const dynamics *d = f->d;
    for (slong i = 0; input >= 0 && i < d->states; i++)
        s->z[i] += d->matrix[i * d->size + d->places[input].first] * weight;
}

double propagator_read_doubles(const propagator_state *s, const propagator *f, slong output)
{
    return sparse_dot(&f->d->readings, output, s->z);
}

static void clear(propagator *f)
{
    for (slong k = 0; k < f->power_count; k++)
        memory_free(f->expm_powers[k]);
    memory_free(f->expm_powers);
}

const propagator_method EXPM_IN_DOUBLES = {"exponential",           true, advance, jump,
                                           propagator_read_doubles, clear};
