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
    msd_guarantee guarantee;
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
    /* For live inputs, which a method with a fixed step does not take. A restart keeps the inputs,
     * and with no states takes those of the model's init. */
    msd_status (*set_input)(runner *r, slong input, double value, msd_error *error);
    msd_status (*restart)(runner *r, const double *states, double t, msd_error *error);
} stepping_method;

/* How the equations are evaluated: by their matrices, or by the programs of a hybrid. */
typedef struct {
    msd_status (*start)(runner *r, msd_error *error);
    double (*output)(const runner *r, const propagator_state *s, slong k);
    /* The size of that output's terms before they cancel. */
    double (*output_size)(const runner *r, const propagator_state *s, slong k);
    /* Appends those of the rates' Jacobian at the start, or of a banded model the slowest. */
    void (*add_eigenvalues)(root_estimates *s, const runner *r);

    /* The rest serve the methods with a fixed step. */
    msd_status (*prepare_fixed)(runner *r, msd_error *error);
    void (*rates)(double *rates, const runner *r, const double *z, double t);
    /* Makes the outputs of a state follow from its z. */
    void (*complete)(propagator_state *s, const runner *r, double t);
    /* Applies an impulse, or with an input of -1 only checks, where a step has arrived. */
    msd_status (*arrive)(runner *r, slong input, double weight, msd_error *error);
    /* The trapezoid rule's mean slope over the step that ends at `to`. */
    void (*trapezoid)(double *slope, runner *r, double to);
} equation_kind;

struct runner {
    const stepping_method *method;
    const equation_kind *equations;
    bound_model values;
    dynamics d;
    propagator propagator; /* for linear equations */
    hybrid *hybrid;        /* for others */
    hybrid_settings settings;
    double loss;                 /* the energy that impacts took since this was last cleared */
    input_source *input_sources; /* borrowed, one for each driver */
    slong live_inputs;           /* so many are held where the caller sets them */
    double dt; /* between rows; 0 if they are uneven, when rounding goes unchecked */
    double until, tolerance;
    double t;
    propagator_state now, view;
    bool views_only_outputs; /* for now, so a peek may leave the inputs and sizes as they were */
    bool discontinuous;      /* something jumped or switched since this was last cleared */
    double resolved;         /* the longest interval that resolves the fastest eigenvalue */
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

/* The same for a model that differs from a compiled one in its leaves: see bound_init_at. The input
 * sources start again with its values. With `live`, the run has no end and its inputs are set. */
msd_status runner_init_at(runner *r, const compiled_model *compiled, const msd_model *model,
                          input_source *input_sources, slong count, bool live, msd_error *error);

msd_status runner_start(runner *r, msd_error *error);
void runner_clear(runner *r);

static inline const msd_system *runner_system(const runner *r)
{
    return r->values.compiled->system;
}

static inline double runner_output(const runner *r, const propagator_state *s, slong k)
{
    return r->equations->output(r, s, k);
}

/* The time of a row, as the decimal that one would expect. */
double runner_row_time(const runner *r, double row);
/* exact.c: whether every input holds still up to then, so that only the propagator need move. */
bool runner_is_steady(const runner *r, double to);

/* Puts the inputs at the present time into `r->now`, and fails if one is not finite. */
msd_status runner_read_inputs(runner *r, msd_error *error);

msd_status runner_fail_signal(const runner *r, slong input, double t, msd_error *error);

/* Fails if the run is cancelled, or once `count` pieces of `what` up to the present show that it
 * would pass the limit. */
msd_status runner_check_pace(const runner *r, double count, const char *what, msd_error *error);

/* Where nonlinear equations keep their outputs in z. */
static inline double *runner_outputs(double *z, const runner *r)
{
    return z + r->d.size - 2 * r->d.outputs;
}

/* linear_equations.c and nonlinear_equations.c */
extern const equation_kind LINEAR_EQUATIONS, NONLINEAR_EQUATIONS;

/* fixed.c: the inputs at t, on the side of any jump there that `side` gives. */
void fixed_inputs_at(double *z, runner *r, double t, int side);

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
