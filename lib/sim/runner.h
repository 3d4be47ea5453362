/* A system and its feeds moving through time together. */
#ifndef SIM_RUNNER_H
#define SIM_RUNNER_H

#include "sim/feed.h"
#include "sim/ledger.h"

typedef struct {
    dynamics d;
    flow flow;
    feed *feeds;    /* borrowed, one for each input */
    ledger *ledger; /* borrowed; may be NULL */
    double t, *z;
    double *before, *work; /* z at the start of a step, and room for a method's stages */
    double *implicit;      /* the trapezoid rule's matrix */
} runner;

/* Starts at t = 0 with freshly started feeds. Clear it even after a failure. */
msd_status runner_init(runner *r, const msd_system *system, feed *feeds, msd_error *error);
void runner_clear(runner *r);

/* A time just after t, or with a negative `dt` just before it. A jump that is on the grid to
 * within rounding counts as on it. */
static inline double just_past(double t, double dt)
{
    return t + (dt > 0 ? 1e-13 : -1e-13) * (t + (dt > 0 ? dt : -dt));
}

/* Puts the inputs just after the present time, with their derivatives, into z. */
void runner_read_inputs(runner *r, double dt);

/* Puts into z the straight lines between the inputs' values now and at `to`, which is dt later. */
void runner_aim(runner *r, double to, double dt);

/* The exact method, from the present to `to`, which is dt later. It splits the step wherever a
 * feed's piece ends. */
void runner_advance(runner *r, double to, double dt);

#endif
