#ifndef ANALYSIS_STABILITY_RANGE_H
#define ANALYSIS_STABILITY_RANGE_H

#include "algebra/formula.h"

#include <msd/stability.h>

struct msd_range {
    char *parameter;
    msd_interval *intervals;
    slong count;
    bool exact;
    msd_system *system;
    math_pool pool;
    const math **ends; /* two for each interval: a fraction or a surd, or NULL */
};

#endif
