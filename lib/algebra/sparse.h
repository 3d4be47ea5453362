/* A square sparse matrix of polynomials. It borrows its entries. */
#ifndef ALGEBRA_SPARSE_H
#define ALGEBRA_SPARSE_H

#include "algebra/ratfn.h"

typedef struct {
    slong row, column;
    const fmpz_mpoly_struct *value;
} sparse_entry;

typedef struct {
    const ring *ring;
    slong size, count;
    sparse_entry *entries;
    /* Set by sparse_arrange: row i has entries first[i] to first[i + 1] - 1. */
    slong *first;
    slong *original_column;
    int sign; /* of the permutations that were applied */
} sparse;

void sparse_init(sparse *m, slong size, const ring *r);
void sparse_clear(sparse *m);

/* Each place at most once, in any order. Zeros are ignored. */
void sparse_add(sparse *m, slong row, slong column, const fmpz_mpoly_t value);

/* Renumbers rows and columns so that few columns are in play at a time. Every algorithm on a
 * sparse matrix expects this to have been done. */
void sparse_arrange(sparse *m);

/* The entries as dense polynomials in s, for a matrix with no symbols. */
fmpz_poly_struct *sparse_dense_entries(const sparse *m);
void dense_vec_free(fmpz_poly_struct *vec, slong count);

#endif
