/* Numbers the unknowns of a sparse matrix so that its entries lie near the diagonal. */
#ifndef ALGEBRA_BANDWIDTH_H
#define ALGEBRA_BANDWIDTH_H

#include "base/flint.h"

/* Start from {size}. */
typedef struct {
    slong size;
    struct neighbours {
        slong *items, count;
    } * of;
} pattern;

void pattern_join(pattern *p, slong row, slong column);

/* A new array with the place of each unknown, by Cuthill and McKee. Clears the pattern. */
slong *pattern_places(pattern *p);

#endif
