/* The mass, damping and stiffness matrices in symbols, and for two coordinates the frequencies. */
#ifndef ANALYSIS_MODES_SYMBOLIC_H
#define ANALYSIS_MODES_SYMBOLIC_H

#include "algebra/formula.h"
#include "system/modes/structure.h"

#include <msd/modes.h>

struct msd_mode_formulas {
    msd_system *system;
    structure structure;
    math_pool pool;
    const math *omega_squared[2];
    slong count;
    bool ordered; /* the first is the slower, at least for the model's own values */
};

const math *mode_matrix_entry(math_pool *p, const msd_mode_formulas *m, msd_mode_matrix matrix,
                              slong row, slong column);

#endif
