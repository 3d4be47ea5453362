#ifndef SIM_STEPPER_H
#define SIM_STEPPER_H

#include "sim/expm_propagator.h"
#include "sim/hybrid/hybrid.h"

#include <msd/stepper.h>

struct msd_stepper {
    msd_system *system;
    /* In place of the next three, for a system that is not linear or that has loads in t. */
    hybrid *hybrid;
    input_source *input_sources;
    slong input_source_count;
    double *outputs;
    dynamics d;
    propagator propagator;
    propagator_state state;
    bool prepared, moved;    /* the propagator has its digits; the state is not the start */
    double time, time_error; /* a compensated sum, so that many short steps do not drift */
};

#endif
