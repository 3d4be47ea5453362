/* What is lost when a program reads a transfer function's coefficients as doubles. */
#ifndef MSD_FORMAT_REPORT_EXPORT_ROUNDING_H
#define MSD_FORMAT_REPORT_EXPORT_ROUNDING_H

#include "analysis/transfer/transfer.h"

/* Whether a pole crosses the axis, or the unit circle if `t` is sampled, when each coefficient is
 * divided by `scale` and rounded. `values` has a number for each of the ring's symbols. */
bool rounding_moves_a_pole(const msd_transfer *t, const double *values, const fmpz_t scale);

#endif
