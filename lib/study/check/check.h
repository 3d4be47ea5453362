#ifndef STUDY_CHECK_CHECK_H
#define STUDY_CHECK_CHECK_H

#include <msd/response.h>

enum { CHECK_STEPS = 256 };

struct msd_check {
    double until, max_error;
    double simulated[CHECK_STEPS + 1]; /* at even times from 0 to `until` */
};

#endif
