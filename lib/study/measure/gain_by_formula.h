/* Gains from formulas in the varied parameters. Each call is false unless its bounds vouch for it.
 */
#ifndef MSD_STUDY_MEASURE_GAIN_BY_FORMULA_H
#define MSD_STUDY_MEASURE_GAIN_BY_FORMULA_H

#include "algebra/longdouble_poly.h"
#include "system/system.h"

typedef struct gain_plan gain_plan;

/* NULL unless the transfer function is small, and has only poles of the system. */
gain_plan *gain_plan_new(const msd_system *symbolic, const ratfn *det, size_t input, size_t output);
void gain_plan_free(gain_plan *q);

bool gain_plan_at(double *gain, const gain_plan *q, double omega, const long double *symbols);

/* No pole is on the axis. `turns` are the last point's turning points, to start from. */
bool gain_plan_peak(double *peak, const gain_plan *q, ld_roots *turns, const long double *symbols);

#endif
