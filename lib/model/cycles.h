/* Hz and rad/s have one dimension, but differ by 2 pi. This follows which of the two a value
 * counts: a factor pi turns cycles into radians, and 1/f is a time. */
#ifndef MSD_MODEL_CYCLES_H
#define MSD_MODEL_CYCLES_H

#include "model/definition.h"

/* Fails where a sine would take cycles for radians, or pi is put on an angle that has it already.
 * `src` need not be the model's. */
msd_status cycles_count(cycle_count *count, const definition *d, const source *src, const expr *e,
                        msd_error *error);

/* Fails, offering 2*pi times whatever in `e` is in Hz. */
msd_status cycles_refuse(const definition *d, const source *src, const expr *e, msd_error *error);

/* Counts for each parameter, and refuses cycles in elements, in equations and beside s. */
msd_status definition_cycles(definition *d, const settings *set, msd_error *error);

#endif
