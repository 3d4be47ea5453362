/* Estimates how far time stepping magnifies rounding. A trial motion is followed as the step
 * doubles, and at each length a disturbance the size of its states is followed too. A companion
 * form with clustered poles magnifies by 1e10 or more; a model of elements seldom by 100. */
#ifndef MSD_SIM_ROUNDING_GROWTH_H
#define MSD_SIM_ROUNDING_GROWTH_H

#include "sim/dynamics.h"

/* The trial is in doubles too, so it cannot tell a loss of 1e6 from any greater one. */
#define TOLERABLE_LOSS 1e5

typedef struct {
    const dynamics *d;
    double *start, *envelope; /* of the trial motion */
    double *work;
    double *output_sizes, *output_errors;
    double state_loss; /* the largest magnification so far */
} rounding_growth;

void rounding_growth_init(rounding_growth *s, const dynamics *d);
void rounding_growth_clear(rounding_growth *s);

/* Takes in exp(M h) - I, for each h in turn. False once the motion has overflowed. */
bool rounding_growth_add(rounding_growth *s, const double *e);

/* The largest magnification in an output, as when it is a small difference of large states. An
 * output that never moves does not count. */
double rounding_growth_of_outputs(const rounding_growth *s);

#endif
