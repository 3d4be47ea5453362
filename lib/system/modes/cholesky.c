/* With M = F F^T and K + shift M = G G^T, the singular values of G^-1 F are 1/sqrt(omega^2 +
 * shift). Both factors are taken along the band in 256 bits, and only then rounded. So the error
 * grows as the ratio of the fastest mode to the slowest, and not as its square. The shift is zero
 * unless there are rigid-body modes. If no coordinate is massless, the fast modes are first taken
 * from the symmetric eigenproblem of K and M, which is quicker, and only what it leaves is
 * decomposed. */
#include "algebra/bandwidth.h"
#include "base/number.h"
#include "base/tolerances.h"
#include "numeric/band_eigen.h"
#include "system/modes/normal.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>

#define RIGID_SHIFT 1e-11 /* of the stiffest mode; it lets a free body be factored */

#define FAST_SHARE 2e-4 /* of the greatest square; a mode above it loses under four digits */

enum { PRECISION = 256, ZERO_PIVOT_BITS = 160, INDEFINITE = -1 };

/* The lower triangle, each row from its first entry. */
typedef struct {
    slong size;
    slong *first;
    arb_ptr *rows;
} skyline;

static void skyline_add(skyline *a, const form *rows, double weight, const slong *places)
{
    arb_t entry, factor;
    arb_init(entry);
    arb_init(factor);
    arb_set_d(factor, weight);
    for (slong i = 0; i < a->size && weight != 0; i++)
        FOR_EACH (const term, t, rows[i].terms, rows[i].count) {
            const slong row = places[i], column = places[t->signal];
            if (column > row)
                continue;
            arb_fmpz_div_fmpz(entry, t->coefficient.num->coeffs, t->coefficient.den->coeffs,
                              PRECISION);
            arb_addmul(a->rows[row] + column - a->first[row], entry, factor, PRECISION);
        }
    arb_clear(entry);
    arb_clear(factor);
}

static void skyline_init(skyline *a, const structure *s, double stiffness, double mass,
                         const slong *places)
{
    *a = (skyline){s->size, NEW(slong, s->size), NEW(arb_ptr, s->size)};
    for (slong i = 0; i < s->size; i++) {
        slong first = places[i];
        for (slong order = 0; order <= 2; order += 2) {
            const form *row = &structure_matrix(s, order)[i];
            FOR_EACH (const term, t, row->terms, row->count)
                first = FLINT_MIN(first, places[t->signal]);
        }
        a->first[places[i]] = first;
        a->rows[places[i]] = _arb_vec_init(places[i] - first + 1);
    }
    skyline_add(a, s->stiffness, stiffness, places);
    skyline_add(a, s->mass, mass, places);
}

static void skyline_clear(skyline *a)
{
    for (slong i = 0; i < a->size; i++)
        _arb_vec_clear(a->rows[i], i - a->first[i] + 1);
    FREE_ALL(a->rows, a->first);
}

static arb_ptr entry_at(const skyline *a, slong row, slong column)
{
    return a->rows[row] + column - a->first[row];
}

/* Returns the rank, or INDEFINITE. A pivot that has lost nearly all its bits is zero. */
static slong factor_in_place(skyline *a, double *sizes)
{
    slong rank = 0;
    for (slong i = 0; i < a->size; i++) {
        sizes[i] = sqrt(fabs(ball_to_double(entry_at(a, i, i))));
        for (slong j = a->first[i]; j <= i; j++) {
            const slong from = FLINT_MAX(a->first[i], a->first[j]);
            arb_ptr entry = entry_at(a, i, j), pivot = entry_at(a, j, j);
            arb_approx_dot(entry, entry, 1, entry_at(a, i, from), 1, entry_at(a, j, from), 1,
                           j - from, PRECISION);
            const double left = ball_to_double(entry);
            if (j < i && !arf_is_zero(arb_midref(pivot)))
                arf_div(arb_midref(entry), arb_midref(entry), arb_midref(pivot), PRECISION,
                        ARF_RND_DOWN);
            else if (fabs(left) <= ldexp(sizes[i] * sizes[j], -ZERO_PIVOT_BITS))
                arb_zero(entry);
            else if (j < i || left < 0)
                return INDEFINITE;
            else
                arf_sqrt(arb_midref(entry), arb_midref(entry), PRECISION, ARF_RND_DOWN);
        }
        rank += !arf_is_zero(arb_midref(entry_at(a, i, i)));
    }
    return rank;
}

/* Writes by columns those of the factor that are not zero, and returns how many there are. */
static slong factor(double *out, const structure *s, double stiffness, double mass,
                    const slong *places)
{
    const slong n = s->size;
    skyline a;
    skyline_init(&a, s, stiffness, mass, places);
    double *sizes = NEW(double, n);
    const slong rank = factor_in_place(&a, sizes);
    memset(out, 0, (size_t)(n * n) * sizeof *out);
    for (slong j = 0, column = 0; j < n && rank != INDEFINITE; j++) {
        if (arf_is_zero(arb_midref(entry_at(&a, j, j))))
            continue;
        for (slong i = j; i < n; i++)
            out[column * n + i] = a.first[i] <= j ? ball_to_double(entry_at(&a, i, j)) : 0;
        column++;
    }
    memory_free(sizes);
    skyline_clear(&a);
    return rank;
}

/* Near the square of the fastest frequency. */
static double stiffest_ratio(const structure *s)
{
    double most = 0;
    for (slong i = 0; i < s->size; i++) {
        const ratfn *k = form_find(&s->stiffness[i], i, 0), *m = form_find(&s->mass[i], i, 0);
        most = k && m ? fmax(most, ratfn_get_double(k) / ratfn_get_double(m)) : most;
    }
    return most > 0 ? most : 1;
}

static bool dampers_pull_massless(const normal_modes *m, const structure *s)
{
    for (slong i = 0; i < s->size; i++)
        for (slong k = 0; k < m->count && s->mass[i].count == 0; k++) {
            const double *shape = m->shapes + k * s->size;
            const double largest = fabs(shape[cblas_idamax((int)s->size, shape, 1)]);
            double pull = 0, size = 0;
            FOR_EACH (const term, t, s->damping[i].terms, s->damping[i].count) {
                const double weight = ratfn_get_double(&t->coefficient);
                pull += weight * shape[t->signal];
                size += fabs(weight) * largest;
            }
            if (m->omega[k] > 0 && fabs(pull) > (SAME_VALUE + 10 * m->error) * size)
                return true;
        }
    return false;
}

typedef struct {
    const slong *places;
    double *f, *g; /* by columns */
    slong band, massive, rigid, fast;
    double shift;
} factors;

static void collect(normal_modes *m, const structure *s, const factors *x, const double *values)
{
    const slong n = s->size;
    *m = (normal_modes){x->massive, NEW(double, x->massive), NEW(double, x->massive *n), 0, false};
    for (slong k = 0; k < m->count; k++) {
        m->omega[k] = k < x->rigid ? 0 : sqrt(fmax(1 / values[k] / values[k] - x->shift, DBL_MIN));
        for (slong i = 0; i < n; i++)
            m->shapes[k * n + i] = x->f[k * n + x->places[i]] / values[k];
    }
    if (x->rigid < m->count) {
        const double slowest = m->omega[x->rigid], fastest = m->omega[m->count - 1];
        m->error =
            DBL_EPSILON * fastest * fmax(1 / values[x->rigid] / slowest / slowest, values[0]);
        if (x->fast)
            m->error =
                fmax(m->error, DBL_EPSILON / 2 * pow(fastest * values[m->count - x->fast], 2));
    }
    m->pulls_massless = dampers_pull_massless(m, s);
}

/* Solves with a lower triangle or its transpose, a block of rows at a time and only along its band.
 */
static void solve_lower(double *b, int count, const double *lower, int n, int band, bool transposed)
{
    enum { BLOCK = 32 };
    for (int k = 0; k < n; k += BLOCK) {
        const int rows = FLINT_MIN(BLOCK, n - k), at = transposed ? n - k - rows : k;
        const int known = FLINT_MIN(band, k), from = transposed ? at + rows : at - known;
        const CBLAS_TRANSPOSE way = transposed ? CblasTrans : CblasNoTrans;
        if (known)
            cblas_dgemm(CblasColMajor, way, CblasNoTrans, rows, count, known, -1,
                        lower + (transposed ? (slong)at * n + from : (slong)from * n + at), n,
                        b + from, n, 1, b + at, n);
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, way, CblasNonUnit, rows, count, 1,
                    lower + (slong)at * (n + 1), n, b + at, n);
    }
}

static void fill_band(double *band, const form *rows, const factors *x, slong n)
{
    for (slong i = 0; i < n; i++)
        FOR_EACH (const term, t, rows[i].terms, rows[i].count)
            if (x->places[t->signal] <= x->places[i])
                band[x->places[t->signal] * x->band + x->places[i]] =
                    ratfn_get_double(&t->coefficient);
}

/* Gives the shifted squares in rising order, and the shapes with unit modal mass. */
static bool eigenpairs_along_band(double *squares, double *shapes, const factors *x,
                                  const structure *s)
{
    enum { LEAST_SIZE = 800, SIZE_PER_BAND = 250 }; /* or else the dense method is as quick */
    const slong n = s->size;
    if (n < LEAST_SIZE || x->band * SIZE_PER_BAND > n)
        return false;
    AUTO_FREE double *stiffness = NEW(double, (x->band + 1) * n),
                     *mass = NEW(double, (x->band + 1) * n);
    fill_band(stiffness, s->stiffness, x, n);
    fill_band(mass, s->mass, x, n);
    if (!band_eigen(squares, shapes, &(band_pencil){n, x->band, stiffness, mass}))
        return false;
    for (slong k = 0; k < n; k++)
        squares[k] += x->shift;
    return true;
}

/* The same from F^-1 G G^T F^-T, so each shape comes out times F^T. */
static bool eigenpairs_densely(double *squares, double *shapes, const factors *x, int n)
{
    const int room = 2 * n * n + 64 * n + 1, whole_room = 5 * n + 3; /* for dsyevd */
    AUTO_FREE double *y = NEW(double, room);
    AUTO_FREE lapack_int *whole = NEW(lapack_int, whole_room);
    memcpy(y, x->g, (size_t)n * (size_t)n * sizeof *y);
    solve_lower(y, n, x->f, n, (int)x->band, false);
    /* That is lower triangular, so each block of its columns adds only to the rows from there on.
     */
    for (int k = 0, width = n / 8 + 1; k < n; k += width)
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n - k, FLINT_MIN(width, n - k), 1,
                    y + (slong)k * (n + 1), n, k > 0, shapes + (slong)k * (n + 1), n);
    return isfinite(cblas_dasum(n, shapes, n + 1)) &&
           !LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'L', n, shapes, n, squares, y, room, whole,
                                whole_room);
}

/* Leaves in `f` M times a basis of the slow modes, and after those the fast ones as `decompose`
 * does. */
static bool take_fast_modes(double *values, factors *x, const structure *s)
{
    const int n = (int)s->size;
    AUTO_FREE double *squares = NEW(double, n);
    double *shapes = NEW(double, (slong)n *n);
    const bool banded = eigenpairs_along_band(squares, shapes, x, s);
    if (!banded && !eigenpairs_densely(squares, shapes, x, n)) {
        memory_free(shapes);
        return false;
    }
    int slow = n;
    while (slow > 1 && squares[slow - 1] > fmax(FAST_SHARE * squares[n - 1], TINY))
        slow--;
    x->fast = n - slow;
    /* With that leading dimension, BLAS reads a full triangle as a band. */
    for (double *shape = shapes; shape < shapes + (slong)slow * n; shape += n) {
        if (banded)
            cblas_dtbmv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, n, (int)x->band, x->f,
                        n + 1, shape, 1);
        cblas_dtbmv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, (int)x->band, x->f,
                    n + 1, shape, 1);
    }
    if (!banded)
        solve_lower(shapes + (slong)slow * n, n - slow, x->f, n, (int)x->band, true);
    for (int k = slow; k < n; k++) {
        values[k] = 1 / sqrt(squares[k]);
        cblas_dscal(n, values[k], shapes + (slong)k * n, 1);
    }
    memory_free(x->f);
    x->f = shapes;
    return true;
}

/* Leaves G^-T times the left singular vectors in `f`. */
static bool decompose(double *values, factors *x, const structure *s)
{
    const int n = (int)s->size;
    for (slong i = 0; i < (slong)n * n; i++)
        if (!(fabs(x->f[i]) + fabs(x->g[i]) < 1e70))
            return false;
    memory_check_room_for_blas();
    if (x->massive == n && !take_fast_modes(values, x, s))
        return false;
    const int count = (int)(x->massive - x->fast);
    solve_lower(x->f, count, x->g, n, (int)x->band, false);
    AUTO_FREE double *right = NEW(double, (slong)count *count);
    const lapack_int info =
        LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'O', n, count, x->f, n, values, NULL, n, right, count);
    solve_lower(x->f, count, x->g, n, (int)x->band, true);
    /* Rounding can swap equal frequencies that were found in the two ways. */
    for (slong k = count; k < x->massive; k++)
        values[k] = fmin(values[k], values[k - 1]);
    return info == 0 && values[x->massive - 1] > SUM_ROUNDING * values[0];
}

static msd_status solve(normal_modes *m, const structure *s, factors *x, msd_error *error)
{
    const slong n = s->size;
    slong with_mass = 0;
    for (slong i = 0; i < n; i++)
        with_mass += s->mass[i].count > 0;
    x->massive = factor(x->f, s, 0, 1, x->places);
    slong rank = factor(x->g, s, 1, 0, x->places);
    if (x->massive == INDEFINITE || rank == INDEFINITE)
        return fail_indefinite(x->massive == INDEFINITE, error);
    x->rigid = n - rank;
    x->shift = x->rigid ? RIGID_SHIFT * stiffest_ratio(s) : 0;
    if (x->rigid)
        rank = factor(x->g, s, 1, x->shift, x->places);
    AUTO_FREE double *values = NEW(double, n);
    if (rank == n && x->massive == with_mass && with_mass && decompose(values, x, s))
        collect(m, s, x, values);
    return MSD_OK;
}

msd_status modes_by_cholesky(normal_modes *modes, const structure *s, msd_error *error)
{
    pattern p = {.size = s->size};
    for (slong order = 0; order <= 2; order += 2)
        for (slong i = 0; i < s->size; i++) {
            const form *row = &structure_matrix(s, order)[i];
            FOR_EACH (const term, t, row->terms, row->count)
                pattern_join(&p, i, t->signal);
        }
    AUTO_FREE slong *places = pattern_places(&p);
    factors x = {places, NEW(double, s->size * s->size), .g = NEW(double, s->size * s->size)};
    for (slong k = 0; k < 2 * s->size; k++) {
        const form *row = &structure_matrix(s, 2 * (k % 2))[k / 2];
        FOR_EACH (const term, t, row->terms, row->count)
            x.band = FLINT_MAX(x.band, places[k / 2] - places[t->signal]);
    }
    const msd_status status = solve(modes, s, &x, error);
    FREE_ALL(x.f, x.g);
    return status;
}
