/* The matrix P, its determinant and its roots. The last two are computed once for each system. */
#ifndef SYSTEM_CHARACTERISTIC_H
#define SYSTEM_CHARACTERISTIC_H

#include "algebra/sparse.h"
#include "system/system.h"

/* P with `border` empty rows and columns after it, not yet arranged. */
void system_matrix(sparse *p, const msd_system *system, slong border);

/* These results are borrowed from the system. The characteristic polynomial is a multiple of the
 * determinant, settled if an irrational value was rounded. */
msd_status system_characteristic(const ratfn **p, const msd_system *system, msd_error *error);
msd_status system_determinant(const ratfn **det, const msd_system *system, msd_error *error);
msd_status system_poles(const root_set **poles, const msd_system *system, msd_error *error);

#endif
