/* Every eigenpair of K x = λ M x for narrow symmetric bands, in O(n² b²). */
#ifndef MSD_NUMERIC_BAND_EIGEN_H
#define MSD_NUMERIC_BAND_EIGEN_H

#include "base/flint.h"

/* Lower triangles as LAPACK stores them: entry (i, j) is at j (band + 1) + i - j. */
typedef struct {
    slong size, band;
    double *stiffness, *mass;
} band_pencil;

/* Gives the values in rising order, to rounding, and one vector after another with unit modal
 * mass. It scales the pencil in place. False if it cannot vouch for them, or if they are so
 * clustered that a dense method is the quicker. */
bool band_eigen(double *values, double *vectors, band_pencil *p);

#endif
