#include "study/modal/vector_fit.h"

#include "base/memory.h"
#include "base/number.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

#define RANK_CUT 1e-12  /* of columns that are scaled to 1 */
#define SMALL_GAIN 1e-4 /* a round that lowers the misfit by less has not helped */
#define LEAST_ZETA 1e-9

void pole_fit_clear(pole_fit *f)
{
    FREE_ALL(f->poles, f->residues, f->values);
    *f = (pole_fit){0};
}

/* By function and then by row: two for each pair, whose weights are a residue's parts, and the
 * powers. */
static double complex *new_basis(const response_data *data, const double complex *poles,
                                 slong count)
{
    const slong n = data->rows;
    double complex *basis = NEW(double complex, (2 * count + RESIDUAL_TERMS) * n);
    for (slong i = 0; i < n; i++) {
        const double complex s = I * data->omega[i], powers[] = {1 / (s * s), 1 / s, 1, s, s * s};
        for (slong k = 0; k < count; k++) {
            const double complex upper = 1 / (s - poles[k]), lower = 1 / (s - conj(poles[k]));
            basis[2 * k * n + i] = upper + lower;
            basis[(2 * k + 1) * n + i] = I * (upper - lower);
        }
        for (slong k = 0; k < RESIDUAL_TERMS; k++)
            basis[(2 * count + k) * n + i] = powers[k];
    }
    return basis;
}

/* A column of real parts over imaginary ones: the weights times a function, times any other. */
static void fill_column(double *column, const double *weights, const double complex *function,
                        const double complex *other, slong rows)
{
    for (slong i = 0; i < rows; i++) {
        const double complex value = weights[i] * (other ? function[i] * other[i] : function[i]);
        column[i] = creal(value);
        column[rows + i] = cimag(value);
    }
}

/* `a` has one more column, the right side, whose start becomes the solution. */
static bool solve_scaled(double *a, slong rows, slong columns)
{
    AUTO_FREE double *sizes = NEW(double, columns);
    AUTO_FREE lapack_int *pivots = NEW(lapack_int, columns);
    double *x = a + columns * rows;
    lapack_int rank;
    for (slong k = 0; k < columns; k++) {
        for (slong i = 0; i < rows; i++)
            sizes[k] += a[k * rows + i] * a[k * rows + i];
        sizes[k] = sizes[k] > 0 ? 1 / sqrt(sizes[k]) : 1;
        for (slong i = 0; i < rows; i++)
            a[k * rows + i] *= sizes[k];
    }
    if (LAPACKE_dgelsy(LAPACK_COL_MAJOR, (lapack_int)rows, (lapack_int)columns, 1, a,
                       (lapack_int)rows, x, (lapack_int)rows, pivots, RANK_CUT, &rank) != 0)
        return false;
    for (slong k = 0; k < columns; k++)
        x[k] *= sizes[k];
    return true;
}

static pole_fit fit_residues(const response_data *data, const double complex *poles, slong count)
{
    const slong n = data->rows, width = 2 * count + RESIDUAL_TERMS;
    AUTO_FREE double complex *basis = new_basis(data, poles, count);
    AUTO_FREE double *a = NEW(double, 2 * n * (width + 1));
    const double *x = a + 2 * n * width;
    pole_fit f = {memory_copy(poles, (size_t)count, sizeof *poles),
                  NEW(double complex, data->responses *count),
                  NEW(double complex, data->responses *n), count, 0};
    for (slong r = 0; r < data->responses; r++) {
        const double *weights = data->weights + r * n;
        for (slong k = 0; k <= width; k++)
            fill_column(a + 2 * n * k, weights, k < width ? basis + k * n : data->values + r * n,
                        NULL, n);
        if (!solve_scaled(a, 2 * n, width))
            f.misfit = INFINITY;
        for (slong k = 0; k < count; k++)
            f.residues[r * count + k] = CMPLX(x[2 * k], x[2 * k + 1]);
        for (slong k = 0; k < width; k++)
            for (slong i = 0; i < n; i++)
                f.values[r * n + i] += x[k] * basis[k * n + i];
        for (slong i = 0; i < n; i++)
            f.misfit += pow(weights[i] * cabs(f.values[r * n + i] - data->values[r * n + i]), 2);
    }
    f.misfit = isnan(f.misfit) ? INFINITY : f.misfit;
    return f;
}

/* The residues of sigma, where sigma H has the same poles as sigma, and sigma tends to 1. A QR
 * factoring takes each response's own unknowns out first, after Deschrijver and others (2008). */
static bool fit_sigma(double *sigma, const response_data *data, const double complex *poles,
                      slong count)
{
    const slong n = data->rows, shared = 2 * count, own = shared + RESIDUAL_TERMS,
                width = own + shared + 1, stacked = shared * data->responses;
    AUTO_FREE double complex *basis = new_basis(data, poles, count);
    AUTO_FREE double *a = NEW(double, 2 * n * width), *reflectors = NEW(double, width),
                     *b = NEW(double, stacked *(shared + 1));
    for (slong r = 0; r < data->responses; r++) {
        const double complex *h = data->values + r * n;
        for (slong k = 0; k < width; k++)
            fill_column(a + 2 * n * k, data->weights + r * n,
                        k + 1 == width ? h : basis + k % own * n,
                        k >= own && k + 1 < width ? h : NULL, n);
        if (LAPACKE_dgeqrf(LAPACK_COL_MAJOR, (lapack_int)(2 * n), (lapack_int)width, a,
                           (lapack_int)(2 * n), reflectors) != 0)
            return false;
        for (slong k = 0; k <= shared; k++)
            for (slong i = 0; i < FLINT_MIN(k + 1, shared); i++)
                b[k * stacked + r * shared + i] = a[(own + k) * 2 * n + own + i];
    }
    const bool solved = solve_scaled(b, stacked, shared);
    for (slong k = 0; k < shared; k++)
        sigma[k] = -b[shared * stacked + k];
    return solved;
}

static int by_size(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The zeros of sigma become the poles. They are kept stable, and kept in pairs: two real ones make
 * a pair that is all but critically damped. */
static bool relocate(double complex *poles, const response_data *data, slong count)
{
    const slong size = 2 * count;
    AUTO_FREE double *sigma = NEW(double, size), *a = NEW(double, size *size),
                     *re = NEW(double, size), *im = NEW(double, size);
    if (!fit_sigma(sigma, data, poles, count))
        return false;
    for (slong k = 0; k < count; k++) {
        double *first = a + 2 * k * size, *second = first + size;
        first[2 * k] = second[2 * k + 1] = creal(poles[k]);
        first[2 * k + 1] = cimag(poles[k]);
        second[2 * k] = -cimag(poles[k]);
        for (slong j = 0; j < size; j++)
            first[j] -= 2 * sigma[j];
    }
    if (LAPACKE_dgeev(LAPACK_ROW_MAJOR, 'N', 'N', (lapack_int)size, a, (lapack_int)size, re, im,
                      NULL, (lapack_int)size, NULL, (lapack_int)size) != 0)
        return false;
    slong found = 0, reals = 0;
    for (slong k = 0; k < size; k++)
        if (im[k] > 0)
            poles[found++] = CMPLX(-fmax(fabs(re[k]), LEAST_ZETA * im[k]), im[k]);
        else if (im[k] == 0)
            re[reals++] = fabs(re[k]);
    qsort(re, (size_t)reals, sizeof *re, by_size);
    for (slong k = 0; k + 1 < reals; k += 2)
        poles[found++] = (sqrt(re[k] * re[k + 1]) + LEAST_ZETA) * CMPLX(-0.96, 0.28);
    return true;
}

pole_fit vector_fit(const response_data *data, const double complex *starts, slong count)
{
    enum { MOST_ROUNDS = 30, PATIENCE = 3 };
    AUTO_FREE double complex *poles = memory_copy(starts, (size_t)count, sizeof *starts);
    pole_fit best = fit_residues(data, poles, count);
    for (int round = 0, idle = 0;
         count > 0 && round < MOST_ROUNDS && idle < PATIENCE && relocate(poles, data, count);
         round++) {
        pole_fit next = fit_residues(data, poles, count);
        idle = next.misfit < best.misfit * (1 - SMALL_GAIN) ? 0 : idle + 1;
        const bool better = next.misfit < best.misfit;
        pole_fit_clear(better ? &best : &next);
        best = better ? next : best;
    }
    return best;
}
