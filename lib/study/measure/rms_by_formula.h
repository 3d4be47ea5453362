/* random_rms from formulas in the varied parameters. */
#ifndef MSD_STUDY_MEASURE_RMS_BY_FORMULA_H
#define MSD_STUDY_MEASURE_RMS_BY_FORMULA_H

#include "algebra/longdouble_poly.h"
#include "study/measure/scenario.h"

typedef struct rms_plan rms_plan;

/* NULL unless each transfer function is small, and has only poles of the system. */
rms_plan *rms_plan_new(const msd_scenario *s, const msd_system *symbolic, const ratfn *det,
                       size_t output);
void rms_plan_free(rms_plan *plan);

/* False unless its bounds vouch for it. `lead` is the first coefficient of `det` at this design. */
bool rms_plan_measure(double *rms, const rms_plan *plan, const fmpq *design_values,
                      const long double *symbols, long double lead, const ld_roots *poles);

#endif
