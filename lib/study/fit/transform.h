/* A linear fit in the Laplace domain, where a trial costs microseconds and no cycle can slip.
 *
 * A log in time is transformed at points right of the axis, far enough for its end to fade. A
 * frequency response is thinned. The model is a formula in the fitted parameters where it can be.
 */
#ifndef MSD_STUDY_FIT_TRANSFORM_H
#define MSD_STUDY_FIT_TRANSFORM_H

#include "algebra/longdouble_poly.h"
#include "study/fit/fit.h"

typedef struct {
    ld_formula num, den;
    slong channel, driver; /* the driver is -1 for the start and the loads */
} transform_term;

typedef struct {
    msd_fit *fit;
    slong point_count, channel_count, driver_count;
    double complex *points, *inputs, *outputs, *model; /* the last three by signal, then by point */
    double *weights;                                   /* of the outputs */

    transform_term *terms;
    slong term_count;
    ld_formula characteristic;
    slong variables[LIMIT_FIT_PARAMETERS]; /* in the ring; 0 for one that is not there */
    bool in_symbols;
    ld_poly poles; /* the characteristic polynomial at the last values */
} transform;

/* False if the model does not lend itself to it. Clear it either way. */
bool transform_init(transform *t, msd_fit *fit, const double *values);
void transform_clear(transform *t);

/* Fills in `model` and `poles`. */
bool transform_evaluate(transform *t, const double *values);

#endif
