#include "algebra/determinant.h"

#include "algebra/minors.h"
#include "algebra/modular.h"
#include "algebra/monomial.h"
#include "algebra/size.h"
#include "base/memory.h"

#include <math.h>

enum { NARROW_STEPS_PER_ROW = 60, MOST_STEPS = 300000, MOST_PACKED_DEGREE = 100000 };

/* Bounds the determinant's degree in each variable, by rows or by columns, whichever is less. */
static slong *degree_bounds(const poly_matrix *m)
{
    const ring *r = m->ring;
    slong *bounds = NEW(slong, r->count);
    slong *in_row = NEW(slong, 2 * m->size), *in_column = in_row + m->size;
    for (slong v = 0; v < r->count; v++) {
        memset(in_row, 0, 2 * (size_t)m->size * sizeof *in_row);
        for (slong e = 0; e < m->count; e++) {
            const poly_matrix_entry *entry = &m->entries[e];
            slong degree = fmpz_mpoly_degree_si(entry->value, v, r->ctx);
            in_row[entry->row] = FLINT_MAX(in_row[entry->row], degree);
            in_column[entry->column] = FLINT_MAX(in_column[entry->column], degree);
        }
        slong by_rows = 0, by_columns = 0;
        for (slong i = 0; i < m->size; i++) {
            by_rows += in_row[i];
            by_columns += in_column[i];
        }
        bounds[v] = FLINT_MIN(by_rows, by_columns);
    }
    memory_free(in_row);
    return bounds;
}

/* Hadamard's bound on the unit torus, which bounds every coefficient. */
static double bits_bound(const poly_matrix *m)
{
    LOCAL(fmpz, height);
    LOCAL(fmpz, sum);
    LOCAL(fmpz, squares);
    double bits = 1;
    for (slong row = 0; row < m->size; row++) {
        fmpz_one(squares);
        for (slong e = m->first[row]; e < m->first[row + 1]; e++) {
            fmpz_mpoly_heights(height, sum, m->entries[e].value, m->ring->ctx);
            fmpz_addmul(squares, sum, sum);
        }
        bits += fmpz_dlog(squares) / (2 * log(2));
    }
    return bits;
}

/* Kronecker's substitution: variable v becomes z^stride[v], with strides so large that no two
 * terms of the determinant meet. */
static void pack(fmpz_poly_t packed, const fmpz_mpoly_t p, const slong *stride, const ring *r)
{
    AUTO_FREE monomial_factor *factors = NEW(monomial_factor, r->count);
    fmpz_poly_init(packed);
    for (slong i = 0; i < p->length; i++) {
        slong power = 0;
        for (slong k = monomial_factors(factors, p, i, r); k-- > 0;)
            power += stride[factors[k].variable] * (slong)factors[k].exponent;
        fmpz_poly_set_coeff_fmpz(packed, power, p->coeffs + i);
    }
}

static void unpack(fmpz_mpoly_t p, const fmpz_poly_t packed, const slong *stride, const ring *r)
{
    AUTO_FREE ulong *exponents = NEW(ulong, r->count);
    fmpz_mpoly_zero(p, r->ctx);
    for (slong power = 0; power < packed->length; power++) {
        for (slong v = 0; v < r->count; v++)
            exponents[v] = (ulong)(power % stride[v + 1] / stride[v]);
        if (!fmpz_is_zero(packed->coeffs + power))
            fmpz_mpoly_push_term_fmpz_ui(p, packed->coeffs + power, exponents, r->ctx);
    }
    fmpz_mpoly_sort_terms(p, r->ctx);
}

/* Works in one variable: along `graph` if there is one, or else modulo primes. */
static msd_status packed_determinant(fmpz_mpoly_t det, const poly_matrix *m,
                                     const minor_graph *graph, msd_error *error)
{
    const ring *r = m->ring;
    AUTO_FREE slong *bounds = degree_bounds(m), *stride = NEW(slong, r->count + 1);
    double bits = bits_bound(m), terms = 1;
    stride[0] = 1;
    for (slong v = 0; v < r->count; v++) {
        terms *= (double)(bounds[v] + 1);
        stride[v + 1] = (slong)fmin(terms, MOST_PACKED_DEGREE);
    }
    TRY(size_check((double)bounds[0], bits, terms > MOST_PACKED_DEGREE ? INFINITY : terms, r,
                   error));

    fmpz_poly_struct *entries = NEW(fmpz_poly_struct, m->count);
    for (slong e = 0; e < m->count; e++)
        pack(entries + e, m->entries[e].value, stride, r);
    LOCAL(fmpz_poly, packed);
    msd_status status = MSD_OK;
    if (graph)
        minors_expand_dense(packed, graph, entries, (slong)bits);
    else
        status =
            modular_determinant(packed, m, entries, stride[r->count] - 1, (slong)bits + 1, error);
    unpack(det, packed, stride, r);
    dense_vec_free(entries, m->count);
    return status;
}

msd_status determinant(fmpz_mpoly_t det, const poly_matrix *m, msd_error *error)
{
    bool numeric = m->ring->count == 1;
    minor_graph graph;
    if (!minor_graph_init(&graph, m, numeric ? NARROW_STEPS_PER_ROW * m->size : MOST_STEPS))
        return packed_determinant(det, m, NULL, error);
    msd_status status =
        numeric ? packed_determinant(det, m, &graph, error) : minors_expand(det, &graph, m, error);
    minor_graph_clear(&graph);
    return status;
}
