#ifndef SIM_STEPPER_H
#define SIM_STEPPER_H

#include "sim/flow.h"

#include <msd/stepper.h>

struct msd_stepper {
    dynamics d;
    flow flow;
    flow_state state;
    bool prepared, moved;    /* the flow has its digits; the state is not the start */
    double time, time_error; /* a compensated sum, so that many short steps do not drift */
};

#endif
