#ifndef STUDY_CHECK_CHECK_H
#define STUDY_CHECK_CHECK_H

#include <msd/response.h>
#include <msd/simulation.h>

enum { CHECK_STEPS = 256 };

struct msd_check {
    double until, max_error;
    bool of_simulation;                /* rather than of a closed form */
    bool by_steps;                     /* of a system that is not linear */
    double gaps[CHECK_STEPS + 1];      /* for that: the largest error by each of even times */
    double simulated[CHECK_STEPS + 1]; /* for a closed form: at even times from 0 to `until` */
};

/* nonlinear_crosscheck.c: for a system that is not linear. */
msd_status check_by_steps(msd_check *check, const msd_simulation *simulation, msd_error *error);

#endif
