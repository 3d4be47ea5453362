/* Advances z' = M z by any length of time, with no truncation error.
 *
 * One favoured step has its own matrix, right to rounding. Any other is made up of steps that
 * double from a short base, and a remainder taken by Taylor's series. */
#ifndef SIM_FLOW_H
#define SIM_FLOW_H

#include "sim/dynamics.h"

typedef struct {
    const dynamics *d;
    double favoured_step, *favoured;
    double base, **rungs; /* rungs[k] = exp(M base 2^k) - I */
    slong rung_count;
    double *scratch;
} flow;

void flow_init(flow *f, const dynamics *d);
void flow_clear(flow *f);
msd_status flow_favour(flow *f, double step, msd_error *error);

/* Advances the states and the inputs of z. */
void flow_advance(double *z, flow *f, double dt);

/* Writes exp(M h) - I, for h no longer than the base. */
void flow_short_step(double *e, const flow *f, double h);

#endif
