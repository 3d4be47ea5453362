#ifndef ANALYSIS_STABILITY_CONDITIONS_H
#define ANALYSIS_STABILITY_CONDITIONS_H

#include "algebra/formula.h"
#include "system/system.h"

#include <msd/stability.h>

struct msd_conditions {
    msd_condition *items;
    slong count;
    const math **formulas; /* the same expressions */
    math_pool pool;
    msd_system *system;
};

#endif
