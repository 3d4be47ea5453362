/* Matrices with about 74 bits an entry, multiplied at the speed of BLAS. */
#ifndef SIM_WIDE_H
#define SIM_WIDE_H

#include "base/flint.h"

/* Each entry is high + low. */
typedef struct {
    slong n;
    double *high, *low;
} wide_matrix;

void wide_init(wide_matrix *m, slong n);
void wide_clear(wide_matrix *m);

/* result = (a b + weight a)/divisor. It may be `a` or `b`. `weight` is 1 or 2. */
void wide_multiply_add(wide_matrix *result, const wide_matrix *a, const wide_matrix *b,
                       double weight, double divisor);

#endif
