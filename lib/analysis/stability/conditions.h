#ifndef ANALYSIS_STABILITY_CONDITIONS_H
#define ANALYSIS_STABILITY_CONDITIONS_H

#include "system/system.h"

#include <msd/stability.h>

struct msd_conditions {
    msd_condition *items;
    slong count;
    bool exact, has_elements;
};

#endif
