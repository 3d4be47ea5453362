/* Gains from formulas in the varied parameters. Each call is false unless its bounds vouch for it.
 */
#ifndef MSD_STUDY_MEASURE_QUICK_GAIN_H
#define MSD_STUDY_MEASURE_QUICK_GAIN_H

#include "algebra/quick.h"
#include "system/system.h"

typedef struct quick_gain quick_gain;

/* NULL unless the transfer function is small, and has only poles of the system. */
quick_gain *quick_gain_new(const msd_system *symbolic, const ratfn *det, size_t input,
                           size_t output);
void quick_gain_free(quick_gain *q);

bool quick_gain_at(double *gain, const quick_gain *q, double omega, const long double *symbols);

/* No pole is on the axis. `turns` are the last point's turning points, to start from. */
bool quick_peak_gain(double *peak, const quick_gain *q, quick_roots *turns,
                     const long double *symbols);

#endif
