/* The values come from Crawford's reduction (LAPACK's dsbgv), and each vector from inverse
 * iteration: Parlett, The Symmetric Eigenvalue Problem, chapters 4 and 15. Vectors with small
 * residuals are orthogonal to about residual/gap, so only close ones are made so. */
#include "numeric/band_eigen.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/scope.h"
#include "base/threads.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* The first two are shares of the greatest value. */
#define CLOSE_VALUES 1e-6
#define MOST_RESIDUAL 1e-13
#define WORST_MASS_CONDITION 300 /* beyond it, rounding the matrices would move the values */

typedef struct {
    const band_pencil *p;
    const double *shifts;
    double greatest;
    double *values, *vectors;
    atomic_bool failed;
} iteration;

/* Row i holds columns i - band to i + 2 band: multipliers, the pivot's inverse, and the rest. */
typedef struct {
    double *rows;
    int *swaps;
} band_lu;

static void multiply(double *y, const double *matrix, const band_pencil *p, const double *x)
{
    memset(y, 0, (size_t)p->size * sizeof *y);
    for (slong j = 0; j < p->size; j++) {
        const double *column = matrix + j * (p->band + 1);
        double sum = y[j] + column[0] * x[j];
        for (slong k = 1; k <= FLINT_MIN(p->band, p->size - 1 - j); k++) {
            sum += column[k] * x[j + k];
            y[j + k] += column[k] * x[j];
        }
        y[j] = sum;
    }
}

/* Indexed by column. */
static double *row_of(const band_lu *lu, const band_pencil *p, slong i)
{
    return lu->rows + i * 3 * p->band + p->band;
}

/* Of K - shift M, with partial pivoting. LAPACK's own calls BLAS for each column, which takes
 * several times as long in so narrow a band. */
static void factor(const band_lu *lu, const band_pencil *p, double shift, double least_pivot)
{
    const slong n = p->size, b = p->band;
    memset(lu->rows, 0, (size_t)(n * (3 * b + 1)) * sizeof *lu->rows);
    for (slong j = 0; j < n; j++)
        for (slong i = j; i <= FLINT_MIN(j + b, n - 1); i++)
            row_of(lu, p, i)[j] = row_of(lu, p, j)[i] =
                p->stiffness[j * b + i] - shift * p->mass[j * b + i];
    for (slong j = 0; j < n; j++) {
        const slong last = FLINT_MIN(j + b, n - 1);
        slong best = j;
        for (slong i = j + 1; i <= last; i++)
            best = fabs(row_of(lu, p, i)[j]) > fabs(row_of(lu, p, best)[j]) ? i : best;
        lu->swaps[j] = (int)best;
        double *pivot = row_of(lu, p, j), *other = row_of(lu, p, best);
        for (slong k = j; k <= j + 2 * b && best != j; k++) {
            const double kept = pivot[k];
            pivot[k] = other[k];
            other[k] = kept;
        }
        pivot[j] = 1 / (fabs(pivot[j]) < least_pivot ? least_pivot : pivot[j]);
        for (slong i = j + 1; i <= last; i++) {
            double *row = row_of(lu, p, i);
            const double multiplier = row[j] *= pivot[j];
            for (slong k = j + 1; k <= j + 2 * b; k++)
                row[k] -= multiplier * pivot[k];
        }
    }
}

static void solve(double *x, const band_lu *lu, const band_pencil *p)
{
    const slong n = p->size;
    for (slong j = 0; j < n; j++) {
        const double value = x[lu->swaps[j]];
        x[lu->swaps[j]] = x[j];
        x[j] = value;
        for (slong i = j + 1; i <= FLINT_MIN(j + p->band, n - 1); i++)
            x[i] -= row_of(lu, p, i)[j] * value;
    }
    for (slong i = n - 1; i >= 0; i--) {
        const double *row = row_of(lu, p, i);
        double sum = x[i];
        for (slong k = FLINT_MIN(i + 2 * p->band, n - 1); k > i; k--)
            sum -= row[k] * x[k];
        x[i] = sum * row[i];
    }
}

/* The first value that is close to value k. */
static slong first_close(const iteration *it, slong k)
{
    slong first = k;
    while (first > 0 && it->shifts[k] - it->shifts[first - 1] < CLOSE_VALUES * it->greatest)
        first--;
    return first;
}

/* Makes vector k orthogonal to the close ones before it, and of unit mass. Leaves M times it in
 * `momentum`. */
static void orthonormalise(double *momentum, const iteration *it, slong k)
{
    const int n = (int)it->p->size;
    const slong first = first_close(it, k);
    double *x = it->vectors + k * n;
    multiply(momentum, it->p->mass, it->p, x);
    for (int pass = 0; pass < 2 && first < k; pass++) {
        for (const double *other = it->vectors + first * n; other < x; other += n)
            cblas_daxpy(n, -cblas_ddot(n, other, 1, momentum, 1), other, 1, x, 1);
        multiply(momentum, it->p->mass, it->p, x);
    }
    const double scale = 1 / sqrt(cblas_ddot(n, x, 1, momentum, 1));
    cblas_dscal(n, scale, x, 1);
    cblas_dscal(n, scale, momentum, 1);
}

static bool find_vector(const iteration *it, slong k, const band_lu *lu, double *work)
{
    enum { MOST_STEPS = 5 };
    const int n = (int)it->p->size;
    double *x = it->vectors + k * n, *momentum = work, *force = work + n;
    uint64_t seed = (uint64_t)k;
    factor(lu, it->p, it->shifts[k], DBL_EPSILON * it->greatest);
    for (slong i = 0; i < n; i++)
        momentum[i] = random_uniform(&seed) - 0.5;
    for (int step = 1; step <= MOST_STEPS; step++) {
        memcpy(x, momentum, (size_t)n * sizeof *x);
        solve(x, lu, it->p);
        orthonormalise(momentum, it, k);
        if (step == 1)
            continue;
        multiply(force, it->p->stiffness, it->p, x);
        it->values[k] = cblas_ddot(n, x, 1, force, 1);
        cblas_daxpy(n, -it->values[k], momentum, 1, force, 1);
        if (sqrt(cblas_ddot(n, force, 1, force, 1)) <= MOST_RESIDUAL * it->greatest)
            return true;
    }
    return false;
}

enum { VECTORS_PER_JOB = 32 };

/* A run of close values is done in order, by the job in which it starts. */
static void find_vectors(void *state, slong job)
{
    iteration *it = state;
    const slong n = it->p->size, end = (job + 1) * VECTORS_PER_JOB;
    AUTO_FREE double *rows = NEW(double, (3 * it->p->band + 1) * n), *work = NEW(double, 2 * n);
    AUTO_FREE int *swaps = NEW(int, n);
    slong k = job * VECTORS_PER_JOB;
    while (k < FLINT_MIN(end, n) && first_close(it, k) < k)
        k++;
    for (const bool starts = k < end;
         starts && k < n && !it->failed && (k < end || first_close(it, k) < k); k++)
        if (!find_vector(it, k, &(band_lu){rows, swaps}, work))
            it->failed = true;
}

/* Scales M to a unit diagonal and K to at most 1, and returns what K was divided by. */
static double equilibrate(double *scales, band_pencil *p)
{
    const slong n = p->size, b = p->band;
    double stiffest = DBL_MIN;
    for (slong i = 0; i < n; i++) {
        scales[i] = 1 / sqrt(p->mass[i * (b + 1)]);
        stiffest = fmax(stiffest, p->stiffness[i * (b + 1)] / p->mass[i * (b + 1)]);
    }
    for (slong j = 0; j < n; j++)
        for (slong i = j; i <= FLINT_MIN(j + b, n - 1); i++) {
            p->mass[j * b + i] *= scales[i] * scales[j];
            p->stiffness[j * b + i] *= scales[i] * scales[j] / stiffest;
        }
    return stiffest;
}

static bool find_shifts(double *shifts, const band_pencil *p)
{
    const lapack_int n = (lapack_int)p->size, b = (lapack_int)p->band;
    const size_t count = (size_t)n * (size_t)(b + 1);
    AUTO_FREE double *stiffness = memory_copy(p->stiffness, count, sizeof(double)),
                     *mass = memory_copy(p->mass, count, sizeof(double));
    double inverse_condition = 0;
    if (LAPACKE_dpbtrf(LAPACK_COL_MAJOR, 'L', n, b, mass, b + 1) ||
        LAPACKE_dpbcon(LAPACK_COL_MAJOR, 'L', n, b, mass, b + 1, 1, &inverse_condition) ||
        !(inverse_condition * WORST_MASS_CONDITION > 1))
        return false;
    memcpy(mass, p->mass, count * sizeof *mass);
    return !LAPACKE_dsbgv(LAPACK_COL_MAJOR, 'N', 'L', n, b, b, stiffness, b + 1, mass, b + 1,
                          shifts, NULL, 1) &&
           shifts[n - 1] > 0;
}

bool band_eigen(double *values, double *vectors, band_pencil *p)
{
    enum { SHARE_OF_PAIRS = 100 }; /* with more of them close, the dense method wins */
    const slong n = p->size;
    AUTO_FREE double *scales = NEW(double, n), *shifts = NEW(double, n);
    const double stiffest = equilibrate(scales, p);
    if (!find_shifts(shifts, p))
        return false;
    iteration it = {p, shifts, shifts[n - 1], values, vectors, false};
    slong close_pairs = 0;
    for (slong k = 0; k < n; k++)
        close_pairs += k - first_close(&it, k);
    if (close_pairs > n * n / SHARE_OF_PAIRS + n)
        return false;
    work_on_each(find_vectors, &it, (n - 1) / VECTORS_PER_JOB + 1, true);
    for (slong k = 0; k < n; k++) {
        values[k] *= stiffest;
        for (slong i = 0; i < n; i++)
            vectors[k * n + i] *= scales[i];
    }
    return !it.failed;
}
