#ifndef STUDY_CHECK_CHECK_H
#define STUDY_CHECK_CHECK_H

#include <msd/response.h>

enum { CHECK_STEPS = 256 };

struct msd_check {
    double until, max_error;
    bool of_simulation;                /* rather than of a closed form */
    double simulated[CHECK_STEPS + 1]; /* for a closed form: at even times from 0 to `until` */
};

#endif
