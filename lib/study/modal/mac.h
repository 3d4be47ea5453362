#ifndef MSD_STUDY_MODAL_MAC_H
#define MSD_STUDY_MODAL_MAC_H

#include "base/flint.h"

#include <msd/modal_test.h>

struct msd_mac {
    double *values;                  /* a row for each given mode */
    double *given_omega, *own_omega; /* the first may be NaN */
    slong rows, columns, shared_nodes;
    bool exact;
};

#endif
