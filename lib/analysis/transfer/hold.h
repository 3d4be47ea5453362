/* The zero-order hold, in balls whose precision is raised until every double is right. */
#ifndef ANALYSIS_TRANSFER_HOLD_H
#define ANALYSIS_TRANSFER_HOLD_H

#include "algebra/ratfn.h"

/* Replaces the first n rows of [A B], which has `width` columns, by those of its exponential. */
msd_status hold_matrices(ratfn *rows, slong n, slong width, const ratfn *period, msd_error *error);

/* Replaces a proper numeric ratio in s by the one in z. */
msd_status hold_ratio(ratfn *value, const ratfn *period, msd_error *error);

#endif
