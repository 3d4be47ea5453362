/* Square matrices of doubles, stored by rows. */
#ifndef MSD_NUMERIC_MATRIX_DENSE_H
#define MSD_NUMERIC_MATRIX_DENSE_H

#include "base/flint.h"

/* c = a b, or with `add`, c += a b. `c` is distinct from both. */
void matrix_multiply(double *c, const double *a, const double *b, slong n, bool add);

/* Turns e = exp(M h) - I into the same for 2 h. Leaving out I keeps the digits of slow modes. */
void matrix_double_step(double *e, double *scratch, slong n);

/* The row-sum norm of the leading `count` rows and columns once they are balanced, which is near
 * the largest eigenvalue. `scale`, if not NULL, gets the powers of two that balance them. */
double matrix_balanced_norm(double *scale, const double *m, slong n, slong count);

#endif
