#include "algebra/modular.h"

#include "algebra/coprime.h"
#include "base/memory.h"
#include "base/number.h"
#include <math.h>

/* A dense array of which each row uses only the columns from `start` up to `end`. */
typedef struct {
    slong size;
    ulong *cells;
    slong *start, *end;
    slong *waiting; /* rows not yet used as a pivot, in order */
} workspace;

static void workspace_init(workspace *w, slong n)
{
    *w = (workspace){n, NEW(ulong, n * n), NEW(slong, n), NEW(slong, n), NEW(slong, n)};
}

static void workspace_clear(workspace *w)
{
    FREE_ALL(w->cells, w->start, w->end, w->waiting);
}

static void workspace_fill(workspace *w, const poly_matrix *m, const nmod_poly_struct *entries,
                           ulong s)
{
    for (slong row = 0; row < w->size; row++) {
        ulong *cells = w->cells + row * w->size;
        memset(cells + w->start[row], 0, (size_t)(w->end[row] - w->start[row]) * sizeof *cells);
        w->start[row] = w->end[row] = 0;
        for (slong e = m->first[row]; e < m->first[row + 1]; e++) {
            slong column = m->entries[e].column;
            cells[column] = nmod_poly_evaluate_nmod(entries + e, s);
            if (e == m->first[row])
                w->start[row] = column;
            w->end[row] = column + 1;
        }
        w->waiting[row] = row;
    }
}

/* Returns the determinant; if that is zero, `*stuck` is the column with no pivot. */
static ulong eliminate(workspace *w, nmod_t mod, slong *stuck)
{
    const slong n = w->size;
    ulong det = 1;
    for (slong column = 0; column < n; column++) {
        slong pivot = -1;
        ulong inverse = 0;
        for (slong k = column; k < n; k++) {
            slong row = w->waiting[k];
            ulong *cells = w->cells + row * n;
            if (w->start[row] > column || cells[column] == 0)
                continue;
            if (pivot < 0) {
                pivot = row;
                w->waiting[k] = w->waiting[column];
                det =
                    nmod_mul(det, k == column ? cells[column] : nmod_neg(cells[column], mod), mod);
                continue;
            }
            const ulong *above = w->cells + pivot * n;
            if (!inverse)
                inverse = n_invmod(above[column], mod.n);
            ulong factor = nmod_neg(nmod_mul(cells[column], inverse, mod), mod);
            _nmod_vec_scalar_addmul_nmod(cells + column, above + column, w->end[pivot] - column,
                                         factor, mod);
            w->end[row] = FLINT_MAX(w->end[row], w->end[pivot]);
        }
        if (pivot < 0) {
            *stuck = column;
            return 0;
        }
    }
    return det;
}

static nmod_poly_struct *images_new(slong count, ulong prime)
{
    nmod_poly_struct *images = NEW(nmod_poly_struct, count);
    nmod_t mod;
    nmod_init(&mod, prime);
    for (slong e = 0; e < count; e++)
        nmod_poly_init_preinv(images + e, mod.n, mod.ninv);
    return images;
}

static void images_free(nmod_poly_struct *images, slong count)
{
    for (slong e = 0; e < count; e++)
        nmod_poly_clear(images + e);
    memory_free(images);
}

/* The characteristic polynomial of the matrix that has `top` over an identity, from the powers of
 * that matrix on one vector. False if those do not span, as with repeated modes. */
static bool krylov_polynomial(nmod_poly_t p, const nmod_mat_t top)
{
    const slong n = top->r, size = top->c;
    nmod_mat_t vector, next, powers, weights;
    nmod_mat_init(vector, size, 1, p->mod.n);
    nmod_mat_init(next, n, 1, p->mod.n);
    nmod_mat_init(powers, size, size, p->mod.n);
    nmod_mat_init(weights, size, 1, p->mod.n);
    uint64_t seed = 1;
    for (slong i = 0; i < size; i++)
        nmod_mat_entry(vector, i, 0) = random_next(&seed) % p->mod.n;
    for (slong k = 0; k < size; k++) {
        nmod_mat_mul(next, top, vector);
        for (slong i = size - 1; i >= 0; i--) {
            nmod_mat_entry(powers, i, k) = nmod_mat_entry(vector, i, 0);
            nmod_mat_entry(vector, i, 0) =
                i < n ? nmod_mat_entry(next, i, 0) : nmod_mat_entry(vector, i - n, 0);
        }
    }
    const bool spans = nmod_mat_solve(weights, powers, vector);
    for (slong k = 0; k <= size && spans; k++)
        nmod_poly_set_coeff_ui(p, k,
                               k < size ? nmod_neg(nmod_mat_entry(weights, k, 0), p->mod) : 1);
    nmod_mat_clear(vector);
    nmod_mat_clear(next);
    nmod_mat_clear(powers);
    nmod_mat_clear(weights);
    return spans;
}

static void companion_polynomial(nmod_poly_t p, const nmod_mat_t top)
{
    if (krylov_polynomial(p, top))
        return;
    nmod_mat_t whole;
    nmod_mat_init(whole, top->c, top->c, p->mod.n);
    for (slong i = 0; i < top->r; i++) {
        _nmod_vec_set(&nmod_mat_entry(whole, i, 0), &nmod_mat_entry(top, i, 0), top->c);
        nmod_mat_entry(whole, top->r + i, i) = 1;
    }
    nmod_mat_charpoly(p, whole);
    nmod_mat_clear(whole);
}

/* For entries of degree 2 or less in z = s - shift, det(A + B z + C z^2) is det A times the
 * reversed characteristic polynomial of a companion matrix. That costs O(n^3), where interpolation
 * costs O(n^4). False if A is singular. */
static bool quadratic_image(nmod_poly_t image, const poly_matrix *m,
                            const nmod_poly_struct *entries)
{
    const slong n = m->size;
    const nmod_t mod = image->mod;
    const ulong shift = mod.n / 3;
    nmod_mat_t constant, rest, solved;
    nmod_mat_init(constant, n, n, mod.n);
    nmod_mat_init(rest, n, 2 * n, mod.n);
    nmod_mat_init(solved, n, 2 * n, mod.n);
    for (slong e = 0; e < m->count; e++) {
        const slong row = m->entries[e].row, column = m->entries[e].column;
        const ulong square = nmod_poly_get_coeff_ui(entries + e, 2);
        nmod_mat_entry(constant, row, column) = nmod_poly_evaluate_nmod(entries + e, shift);
        nmod_mat_entry(rest, row, column) =
            nmod_add(nmod_poly_get_coeff_ui(entries + e, 1), nmod_mul(square, 2 * shift, mod), mod);
        nmod_mat_entry(rest, row, n + column) = square;
    }
    const bool regular = nmod_mat_solve(solved, constant, rest);
    if (regular) {
        nmod_mat_neg(solved, solved);
        companion_polynomial(image, solved);
        nmod_poly_reverse(image, image, 2 * n + 1);
        nmod_poly_scalar_mul_nmod(image, image, nmod_mat_det(constant));
        nmod_poly_taylor_shift(image, image, mod.n - shift);
    }
    nmod_mat_clear(constant);
    nmod_mat_clear(rest);
    nmod_mat_clear(solved);
    return regular;
}

static bool is_dense_quadratic(const poly_matrix *m, const fmpz_poly_struct *entries, slong degree)
{
    bool suits = degree > 40 && 4 * m->count > m->size * m->size;
    for (slong e = 0; e < m->count; e++)
        suits &= entries[e].length <= 3;
    return suits;
}

msd_status modular_determinant(fmpz_poly_t det, const poly_matrix *m,
                               const fmpz_poly_struct *entries, slong degree, slong bits,
                               msd_error *error)
{
    progress_monitor *watcher = m->size >= WORTH_WATCHING ? m->ring->progress : NULL;
    msd_status status = MSD_OK;
    AUTO(workspace) w;
    workspace_init(&w, m->size);
    AUTO_FREE ulong *points = NEW(ulong, degree + 1), *values = NEW(ulong, degree + 1);
    fmpz_t modulus;
    fmpz_init_set_ui(modulus, 1);
    fmpz_poly_zero(det);
    const bool dense = is_dense_quadratic(m, entries, degree);
    for (ulong prime = PROBE_PRIME; (slong)fmpz_bits(modulus) <= bits + 1 && !status;
         prime = n_nextprime(prime, 1)) {
        status = progress_report(watcher, "eliminating", (double)fmpz_bits(modulus) / (double)bits,
                                 error);
        nmod_poly_t image;
        nmod_poly_init(image, prime);
        nmod_poly_struct *images = images_new(m->count, prime);
        for (slong e = 0; e < m->count; e++)
            fmpz_poly_get_nmod_poly(images + e, entries + e);
        const bool found = dense && quadratic_image(image, m, images);
        for (slong i = 0, stuck; i <= degree && !found && !status; i++) {
            status = progress_report(watcher, NULL, NAN, error);
            points[i] = (ulong)i;
            workspace_fill(&w, m, images, points[i]);
            values[i] = eliminate(&w, image->mod, &stuck);
        }
        if (!found && !status)
            nmod_poly_interpolate_nmod_vec(image, points, values, degree + 1);
        if (fmpz_is_one(modulus))
            fmpz_poly_set_nmod_poly(det, image);
        else
            fmpz_poly_CRT_ui(det, det, modulus, image, 1);
        fmpz_mul_ui(modulus, modulus, prime);
        images_free(images, m->count);
        nmod_poly_clear(image);
    }
    fmpz_poly_scalar_mul_si(det, det, m->sign);
    fmpz_clear(modulus);
    return status;
}

slong modular_dependent_column(const poly_matrix *m)
{
    AUTO(workspace) w;
    workspace_init(&w, m->size);
    slong stuck = -1;
    for (uint64_t seed = 0; seed < 2; seed++) {
        nmod_t mod;
        nmod_init(&mod, seed ? n_nextprime(PROBE_PRIME, 1) : PROBE_PRIME);
        nmod_poly_struct *images = images_new(m->count, mod.n);
        for (slong e = 0; e < m->count; e++)
            poly_random_image(images + e, m->entries[e].value, seed, m->ring);
        uint64_t state = seed;
        workspace_fill(&w, m, images, random_next(&state) >> 3);
        images_free(images, m->count);
        if (eliminate(&w, mod, &stuck)) {
            stuck = -1;
            break;
        }
    }
    return stuck < 0 ? -1 : m->original_column[stuck];
}
