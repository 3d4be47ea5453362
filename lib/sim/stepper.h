#ifndef SIM_STEPPER_H
#define SIM_STEPPER_H

#include "sim/flow.h"

#include <msd/stepper.h>

struct msd_stepper {
    dynamics d;
    flow flow;
    double *z;
    double time, time_error; /* a compensated sum, so that many short steps do not drift */
};

#endif
