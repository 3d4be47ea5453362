/* Even samples of a closed form, a block at a time.
 *
 * Within a block, each term is a fixed row of a table times one complex number, which is computed
 * afresh for each block so that no error accumulates. A sample whose error bound is too large
 * beside its value, because terms cancel, is redone in ball arithmetic. */
#include "analysis/response/response.h"
#include "base/number.h"
#include "base/vectors.h"

#include <float.h>
#include <math.h>

enum { BLOCK = 512 };
#define WORST_RELATIVE_ERROR 1e-10

/* tau^k/k! exp(pole tau) at the block's offsets tau. */
typedef struct {
    double re[BLOCK], im[BLOCK];
    double largest;
    double complex residue;
} power_row;

typedef struct {
    long double rate, omega;
    slong multiplicity;
    power_row *rows;
} pole_table;

WIDEST_VECTORS static void accumulate(double *restrict sum, const power_row *restrict row,
                                      double re, double im)
{
    for (int j = 0; j < BLOCK; j++)
        sum[j] += re * row->re[j] - im * row->im[j];
}

/* True also for a sample that is not a number. */
WIDEST_VECTORS static bool any_below(const double *values, double threshold)
{
    int64_t found = 0;
    for (int j = 0; j < BLOCK; j++)
        found |= fabs(values[j]) >= threshold ? 0 : 1;
    return found;
}

/* The argument is reduced in extended precision, so that a late time costs no digits. */
static double complex exponential(const pole_table *p, long double t)
{
    const long double turn = 6.283185307179586476925286766559L;
    long double decay = p->rate * t, angle = p->omega * t;
    angle -= turn * (long double)rint((double)(angle / turn));
    double size = exp((double)decay) * (1 + (double)(decay - (double)decay));
    return size * cos((double)angle) + size * sin((double)angle) * I;
}

static void pole_table_init(pole_table *p, const partial_fractions *f, slong index, long double dt,
                            size_t used)
{
    const root *pole = &f->poles.roots[index];
    *p = (pole_table){float_to_long_double(arb_midref(acb_realref(pole->value))),
                      float_to_long_double(arb_midref(acb_imagref(pole->value))),
                      pole->multiplicity, NEW(power_row, pole->multiplicity)};
    for (size_t j = 0; j < used; j++) {
        double complex value = exponential(p, dt * j);
        for (slong k = 0; k < p->multiplicity; k++) {
            power_row *row = &p->rows[k];
            row->re[j] = creal(value);
            row->im[j] = cimag(value);
            row->largest = fmax(row->largest, fabs(row->re[j]) + fabs(row->im[j]));
            value *= (double)(dt * j / (k + 1));
        }
    }
    for (slong k = 0; k < p->multiplicity; k++) {
        acb_srcptr residue = f->residues[index] + k;
        p->rows[k].residue =
            (ball_to_double(acb_realref(residue)) + ball_to_double(acb_imagref(residue)) * I) *
            (root_is_real(pole) ? 1 : 2);
    }
}

static double size_of(double complex z)
{
    return fabs(creal(z)) + fabs(cimag(z));
}

/* Adds one pole's share of the block that starts at t, and returns a bound on its error. A term
 * below `negligible` goes into that bound instead. */
static double add_pole(double *sum, const pole_table *p, long double t, long double block_length,
                       slong term_count, double negligible)
{
    double complex anchor = exponential(p, t);
    double size = 0, left_out = 0;
    for (slong j = 0; j < p->multiplicity; j++) {
        /* Expanding (t + tau)^k/k! gives row j the weight sum of residue[k] t^(k-j)/(k-j)!. */
        double complex weight = 0;
        double bound = 0;
        for (slong k = p->multiplicity - 1; k >= j; k--) {
            double factor = (double)t / (double)(k - j + 1);
            weight = weight * factor + p->rows[k].residue;
            bound = bound * factor + size_of(p->rows[k].residue);
        }
        weight *= anchor;
        bound *= (size_of(anchor) + DBL_MIN) * (p->rows[j].largest + DBL_MIN);
        size += bound;
        if (bound < negligible)
            left_out += bound;
        else
            accumulate(sum, &p->rows[j], creal(weight), cimag(weight));
    }
    double drift = (double)((fabsl(p->rate) + p->omega) * (t + block_length) * 4 * LDBL_EPSILON);
    return left_out +
           size *
               (DBL_EPSILON * (8 + 3 * (double)p->multiplicity + (double)term_count / 2) + drift);
}

/* Samples `first` on of one stretch, whose own sample 0 is `lead` after it starts. */
static void sample_stretch(double *values, partial_fractions *f, long double lead, long double dt,
                           size_t total, size_t first, size_t count)
{
    pole_table *tables = NEW(pole_table, f->poles.count);
    for (slong i = 0; i < f->poles.count; i++)
        pole_table_init(&tables[i], f, i, dt, FLINT_MIN(total, BLOCK));

    for (size_t start = first - first % BLOCK; start < first + count; start += BLOCK) {
        size_t from = FLINT_MAX(start, first), to = FLINT_MIN(start + BLOCK, first + count);
        double part[BLOCK], *sum = to - from == BLOCK ? values + (from - first) : part, bound = 0;
        memset(sum, 0, sizeof part);
        for (slong i = 0; i < f->poles.count; i++)
            bound += add_pole(sum, &tables[i], lead + dt * start, dt * BLOCK, f->poles.count,
                              bound / 1024);
        if (sum == part)
            memcpy(values + (from - first), sum + (from - start), (to - from) * sizeof *sum);
        double threshold = bound / WORST_RELATIVE_ERROR;
        if (start > 0 && isfinite(threshold) && !any_below(sum, threshold))
            continue;
        for (size_t i = from; i < to; i++)
            if (i == 0 || !(fabs(sum[i - start]) >= threshold) || !isfinite(threshold))
                values[i - first] = partial_value(f, (double)(lead + dt * i), 0);
    }
    for (slong i = 0; i < f->poles.count; i++)
        memory_free(tables[i].rows);
    memory_free(tables);
}

static double sample_time(double until, size_t index, size_t total)
{
    return (double)((long double)until * index / (total - 1));
}

static size_t first_sample_from(double time, double until, size_t total)
{
    size_t index = (size_t)fmin(fmax(time / until * (double)(total - 1) - 2, 0), (double)total);
    while (index < total && sample_time(until, index, total) < time)
        index++;
    return index;
}

msd_status msd_response_sample(double *values, msd_response *response, double until, size_t total,
                               size_t first, size_t count, msd_error *error)
{
    if (!(until > 0) || !isfinite(until) || total < 2 || first > total || count > total - first)
        return FAIL(error, MSD_INVALID, "samples need a positive span and a count of 2 or more");
    const long double dt = (long double)until / (total - 1);
    for (slong k = 0; k < response->part_count; k++) {
        const response_part *part = &response->parts[k];
        const size_t start = first_sample_from(part->delay, until, total);
        const size_t end =
            k + 1 < response->part_count ? first_sample_from(part[1].delay, until, total) : total;
        const size_t from = FLINT_MAX(start, first), to = FLINT_MIN(end, first + count);
        const long double lead =
            sample_time(until, start, total) == part->delay ? 0 : dt * start - part->delay;
        if (from < to)
            sample_stretch(values + (from - first), response_stretch(response, k), fmaxl(lead, 0),
                           dt, end - start, from - start, to - from);
    }
    return MSD_OK;
}
