/* What holds of a system's poles for all positive values of its symbols. */
#ifndef ANALYSIS_STABILITY_GENERAL_H
#define ANALYSIS_STABILITY_GENERAL_H

#include "system/system.h"

#include <msd/stability.h>

struct msd_general_verdict {
    msd_system *system;
    slong at_zero;
    bool known;
    msd_verdict verdict;
    const char *reason;
};

typedef enum {
    ROOTS_DECAY,
    ROOTS_RING,     /* one pair on the axis */
    ROOTS_MIRRORED, /* the polynomial is even, so they do not all decay */
    ROOTS_GROW,     /* at least one does */
    ROOTS_DEPEND    /* on the values, or nothing is proved */
} root_nature;

/* Of a polynomial in s with no root at zero. */
root_nature roots_for_positive_values(const ratfn *p);

#endif
