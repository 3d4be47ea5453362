/* The pairs of poles of a design, from the factors of its characteristic polynomial. Unlike other
 * measures these need no pole to be off the axis, and repeats that symmetry makes cost nothing. */
#ifndef MSD_STUDY_MEASURE_PAIRS_BY_FORMULA_H
#define MSD_STUDY_MEASURE_PAIRS_BY_FORMULA_H

#include "study/measure/measure_set.h"

typedef struct pair_plan pair_plan;

/* NULL if no probe is of a pair, or the model does not lend itself to it. */
pair_plan *pair_plan_new(const measure_set *g, const ratfn *det);
void pair_plan_free(pair_plan *plan);

/* Finds the roots of each factor, which are left in `factors`. False unless bounds vouch for them.
 */
bool pair_plan_solve(ld_roots *factors, const pair_plan *plan, const long double *symbols);
void pair_plan_add_pairs(design *d, const pair_plan *plan, const ld_roots *factors);

#endif
