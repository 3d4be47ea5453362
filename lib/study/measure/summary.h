#ifndef MSD_STUDY_MEASURE_SUMMARY_H
#define MSD_STUDY_MEASURE_SUMMARY_H

#include "base/table.h"

#include <msd/simulation.h>

struct msd_summary {
    msd_table *names; /* its columns, with no rows */
    msd_statistics *columns;
    double from, until;
    bool rings_down; /* the extremes and the limit take in what comes after `until` */
};

#endif
