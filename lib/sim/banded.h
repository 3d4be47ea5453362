/* Steps a large sparse model without ever forming a dense matrix.
 *
 * Over a step, the motion less its Taylor polynomial has a known transform. A Pade approximant of
 * order 14 to the exponential inverts that from four complex values of s. It is stable at any step,
 * and steps are checked against two of half their length. */
#ifndef SIM_BANDED_H
#define SIM_BANDED_H

#include "sim/dynamics.h"

typedef struct banded banded;

/* `d` has a pencil, and is borrowed. Errors are held to `tolerance` of the motion's size. */
banded *banded_new(const dynamics *d, double tolerance);
void banded_free(banded *b);

/* These work on z, in which the inputs are set. Settling takes in any jump in them, and an impulse
 * on one input, which is -1 if there is none. */
void banded_advance(double *z, banded *b, double dt);
void banded_apply_jump(double *z, banded *b, slong input, double impulse);

/* The steps so far; infinite once one could not be made accurate. */
double banded_step_count(const banded *b);

/* Steps enough to tell the pace of a run. */
enum { BANDED_FAIR_SAMPLE = 4000 };

#endif
