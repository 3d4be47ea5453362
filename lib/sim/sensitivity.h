/* Estimates how far time stepping magnifies rounding. A trial motion is followed as the step
 * doubles, and at each length a disturbance the size of its states is followed too. A companion
 * form with clustered poles magnifies by 1e10 or more; a model of elements seldom by 100. */
#ifndef SIM_SENSITIVITY_H
#define SIM_SENSITIVITY_H

#include "sim/dynamics.h"

/* The trial is in doubles too, so it cannot tell a loss of 1e6 from any greater one. */
#define TOLERABLE_LOSS 1e5

typedef struct {
    const dynamics *d;
    double *start, *envelope; /* of the trial motion */
    double *work;
    double *output_sizes, *output_errors;
    double state_loss; /* the largest magnification so far */
} sensitivity;

void sensitivity_init(sensitivity *s, const dynamics *d);
void sensitivity_clear(sensitivity *s);

/* Takes in exp(M h) - I, for each h in turn. False once the motion has overflowed. */
bool sensitivity_add(sensitivity *s, const double *e);

/* The largest magnification in an output, as when it is a small difference of large states. An
 * output that never moves does not count. */
double sensitivity_output_loss(const sensitivity *s);

#endif
