/* Step metrics from a transient. */
#ifndef ANALYSIS_RESPONSE_METRICS_H
#define ANALYSIS_RESPONSE_METRICS_H

#include "analysis/response/transient.h"

#include <msd/response.h>

typedef enum { METRICS_SOLVED, METRICS_DOUBTFUL, METRICS_UNFINISHED } metrics_outcome;

/* Fills all but `initial` and `final`; `band` is in percent. Doubtful results should be solved
 * again with an exact transient. Unfinished ones are NaN. */
metrics_outcome transient_metrics(msd_metrics *m, const transient *stretches, slong count,
                                  double band);

msd_status check_band(double band, msd_error *error);

msd_metrics metrics_undefined(double initial, double final);

#endif
