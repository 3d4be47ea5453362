/* Rounding an irrational value splits a repeated pole, moves one off the axis, and undoes a
 * cancellation. So a result is worked out again in two twins of the system, rounded in other ways,
 * and given the shape that the exact numbers have. */
#ifndef MSD_SYSTEM_IRRATIONAL_ROUNDING_H
#define MSD_SYSTEM_IRRATIONAL_ROUNDING_H

#include "system/system.h"

/* Works out the same result for any rounding of a system. `value` is in that system's ring. */
typedef msd_status result_maker(ratfn *value, const msd_system *system, const void *data,
                                msd_error *error);

/* `value` is what `make` gave for this numeric system, from something that was rounded. With
 * `up_to_scale` it is a polynomial of which only the roots matter. Returns false, and leaves it,
 * if it is past the limit or the twins cannot be built. */
bool system_undo_rounding(ratfn *value, const msd_system *system, result_maker *make,
                          const void *data, bool up_to_scale);

/* Whether results of this system need that. */
bool system_can_undo_rounding(const msd_system *system);

#endif
