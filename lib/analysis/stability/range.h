#ifndef ANALYSIS_STABILITY_RANGE_H
#define ANALYSIS_STABILITY_RANGE_H

#include "base/flint.h"

#include <msd/stability.h>

struct msd_range {
    char *parameter;
    msd_interval *intervals;
    slong count;
    bool exact;
};

#endif
