/* Matrices with about 74 bits an entry, multiplied at the speed of BLAS. Small ones are multiplied
 * entry by entry, and keep 104 bits of each. */
#ifndef MSD_NUMERIC_MATRIX_DOUBLE_DOUBLE_H
#define MSD_NUMERIC_MATRIX_DOUBLE_DOUBLE_H

#include "base/flint.h"

#define DD_NEGLIGIBLE 1e-140 /* products of smaller entries would be subnormal, and slow */

enum { DD_SMALL = 12, DD_SMALL_BITS = 104 };

/* Each entry is high + low. */
typedef struct {
    slong n;
    double *high, *low;
} dd_matrix;

void dd_matrix_init(dd_matrix *m, slong n);
void dd_matrix_clear(dd_matrix *m);

/* result = (a b + weight a)/divisor. It may be `a` or `b`. `weight` is 1 or 2. */
void dd_matrix_multiply_add(dd_matrix *result, const dd_matrix *a, const dd_matrix *b,
                            double weight, double divisor);

#endif
