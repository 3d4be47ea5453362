#ifndef ANALYSIS_CONDITIONS_H
#define ANALYSIS_CONDITIONS_H

#include "system/system.h"

#include <msd/stability.h>

struct msd_conditions {
    msd_condition *items;
    slong count;
    bool exact, has_elements;
};

#endif
