/* Advances z' = M z by any length of time, with no truncation error.
 *
 * A length is made up of steps that double from a short base, each with its own matrix, and a
 * remainder taken by Taylor's series. All is in doubles unless the system is found to magnify
 * rounding, when it is in as many digits as that needs. */
#ifndef SIM_FLOW_H
#define SIM_FLOW_H

#include "sim/banded.h"
#include "sim/dynamics.h"
#include "sim/precise.h"

typedef struct {
    const dynamics *d;
    double base;
    slong first_rung, rung_count; /* below the first, the series is quicker than a matrix */
    double **rungs;               /* rungs[k] = exp(M base 2^k) - I */
    double *scratch;
    double state_loss; /* how far the states magnify rounding */

    /* In place of those, if it has a precision. */
    precise_rates precise;
    arb_mat_struct *precise_rungs;
    arb_ptr *precise_readings;

    banded *banded; /* in place of all those, if the dynamics have a pencil */
} flow;

/* With precise states, `z` holds them rounded. The inputs are always taken from `z`. */
typedef struct {
    double *z;
    arb_ptr precise;
} flow_state;

/* It can be used at once, in plain doubles with no check on them. */
void flow_init(flow *f, const dynamics *d);
void flow_clear(flow *f);

/* Makes `step` one of the rungs, each right to rounding, and chooses the digits that a run up to
 * `horizon` needs. States made before this must be adopted. */
msd_status flow_prepare(flow *f, double step, double horizon, msd_error *error);

/* A new state is at the start, with the inputs at zero. */
void flow_state_init(flow_state *s, const flow *f);
void flow_state_clear(flow_state *s, const flow *f);
void flow_state_reset(flow_state *s, const flow *f);
void flow_state_copy(flow_state *s, const flow_state *other, const flow *f);

/* Takes the states as they stand in `z`. */
void flow_state_adopt(flow_state *s, const flow *f);

/* Advances the states. The inputs in `z` must be set again afterwards. */
void flow_advance(flow_state *s, flow *f, double dt);

/* Applies an impulse to an input. */
void flow_kick(flow_state *s, const flow *f, slong input, double weight);

double flow_read(const flow_state *s, const flow *f, slong output);

#endif
