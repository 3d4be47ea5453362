/* A system and its input sources moving through time together, by any method. */
#ifndef SIM_RUNNER_H
#define SIM_RUNNER_H

#include "signal/input_source.h"
#include "sim/expm_propagator.h"
#include "sim/hybrid/hybrid.h"

#include <msd/simulation.h>

typedef struct runner runner;

/* The one interface for stepping. Time is passed in stretches, over each of which the motion is
 * smooth and can be read at any point. */
typedef struct {
    const char *name;
    /* Called once, at t = 0, which it leaves just past any impulse there. */
    msd_status (*prepare)(runner *r, msd_error *error);
    /* The end of the stretch that starts now. */
    double (*next_event)(runner *r);
    /* Dense output: puts into `r->view` the motion at an offset into that stretch. */
    void (*peek)(runner *r, double offset);
    /* Moves to a later time, which is `length` on if the caller knows that better than a
     * difference of times does. The state is then that just after the time. */
    msd_status (*advance)(runner *r, double to, double length, msd_error *error);
    /* The factor by which a step multiplies a mode, of pole times step; NULL if it is exact. */
    double complex (*growth)(double complex z);
    bool is_explicit;
} stepping_method;

struct runner {
    const stepping_method *method;
    dynamics d;
    propagator propagator;
    hybrid *hybrid;              /* in place of the propagator, if the system is not linear */
    double loss;                 /* the energy that impacts took since this was last cleared */
    input_source *input_sources; /* borrowed, one for each input */
    double dt; /* between rows; 0 if they are uneven, when rounding goes unchecked */
    double until, tolerance;
    double t;
    propagator_state now, view;
    bool discontinuous; /* something jumped or switched since this was last cleared */
    double resolved;    /* the longest interval that resolves the fastest eigenvalue */
    msd_counts counts;

    /* For methods with a fixed step. */
    double *work, *implicit;
    double *ends[2], *end_rates[2]; /* z and its rates at both ends of the present step */
    slong steps;
    bool looked_ahead;
};

/* NULL if there is no such method. */
const stepping_method *method_get(msd_method method);

/* Clear it even after a failure. Set `dt`, `until` and `tolerance` before it is started. */
msd_status runner_init(runner *r, const stepping_method *method, const msd_system *system,
                       input_source *input_sources, msd_error *error);
msd_status runner_start(runner *r, msd_error *error);
void runner_clear(runner *r);

/* Lets a run that has reached its end go on to a later one. */
void runner_extend(runner *r, double until);

/* The time of a row, as the decimal that one would expect. */
double runner_row_time(const runner *r, double row);

/* Puts the inputs at the present time into `r->now`, and fails if one is not finite. */
msd_status runner_read_inputs(runner *r, msd_error *error);

msd_status runner_fail_signal(const runner *r, slong input, double t, msd_error *error);

/* Fails if the run is cancelled, or once `count` pieces of `what` up to the present show that it
 * would pass the limit. */
msd_status runner_check_pace(const runner *r, double count, const char *what, msd_error *error);

/* Fills in the outputs in z, from where the hybrid stands. */
void runner_take_outputs(double *z, const runner *r, double offset, bool with_sizes);

/* exact.c, adaptive.c and fixed.c */
extern const stepping_method METHOD_EXACT, METHOD_ADAPTIVE, METHOD_EULER, METHOD_RK4,
    METHOD_TRAPEZOID;

/* fixed.c: for a step at which the trapezoid rule has no solution. */
msd_status fail_on_pole(double dt, msd_error *error);

/* fixed_step_stability.c: refuses a step that the method cannot take, and warns, with one that
 * would do, of a step that makes a mode grow when it should not. */
msd_status method_check_step(const stepping_method *method, const root_estimates *poles, double dt,
                             const msd_model *model, msd_error *error);

#endif
