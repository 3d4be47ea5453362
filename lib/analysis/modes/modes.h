#ifndef ANALYSIS_MODES_MODES_H
#define ANALYSIS_MODES_MODES_H

#include "system/modes/structure.h"

#include <msd/modes.h>

struct msd_modes {
    msd_system *system;
    msd_mode *items;
    double *shapes;
    structure structure;
    slong count, node_count;
    double total_mass; /* of the equal motion that effective masses refer to */
    double error;
    bool coupled;
};

#endif
