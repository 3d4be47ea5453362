#ifndef MSD_STUDY_SWEEP_DISTRIBUTION_H
#define MSD_STUDY_SWEEP_DISTRIBUTION_H

#include "base/table.h"

#include <msd/distribution.h>

struct msd_distribution {
    msd_table *names; /* a column for each spread, with no rows */
    msd_spread *spreads;
    size_t rows, passed;
    bool has_yield, is_random;
    msd_yield yield;
};

#endif
