/* Gaussian elimination of a sparse matrix modulo primes. */
#ifndef ALGEBRA_MODULAR_H
#define ALGEBRA_MODULAR_H

#include "algebra/poly_matrix.h"

/* The determinant of `m` with `entries` in place of its own, by evaluation, interpolation and the
 * Chinese remainder theorem. `degree` and `bits` must bound the result. */
msd_status modular_determinant(fmpz_poly_t det, const poly_matrix *m,
                               const fmpz_poly_struct *entries, slong degree, slong bits,
                               msd_error *error);

/* -1 proves that the determinant is not zero. Otherwise it vanished at two random points modulo
 * two primes, and the result is an original column that depends on others. */
slong modular_dependent_column(const poly_matrix *m);

#endif
