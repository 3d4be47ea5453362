/* Encloses every root of a squarefree polynomial, each in a disc proved to hold only that one. */
#ifndef ALGEBRA_ISOLATE_H
#define ALGEBRA_ISOLATE_H

#include "base/flint.h"
#include "base/number.h"
#include "base/progress.h"

#include <complex.h>

/* From this degree on, work on every root pays for threads. */
enum { THREADED_DEGREE = 256 };

typedef struct {
    acb_t centre; /* exact */
    mag_t radius;
} disc;

/* Guesses at roots. They only save time: there may be too many, too few, or bad ones. */
typedef struct {
    double complex *points;
    slong count;
} root_estimates;

/* `p` has no root at zero. Fills one entry of each array per root: `homes` are disjoint and hold
 * one root each, which also lies in the far smaller ball in `values`. Those balls are narrower
 * than their distance to any other by 2^-`bits`. Fails if the roots cannot be told apart in the
 * range of a long double. */
msd_status isolate_roots(acb_ptr values, disc *homes, const fmpz_poly_t p,
                         const root_estimates *guesses, slong bits, progress_monitor *progress,
                         msd_error *error);

#endif
