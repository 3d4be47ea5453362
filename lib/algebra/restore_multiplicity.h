/* The shape of a polynomial whose coefficients are irrational: its degree, and which of its roots
 * are zero, repeated, mirrored in the imaginary axis, or shared with another.
 *
 * It is given twice, rounded coarsely and finely. Euclid's algorithm runs on both, and a number
 * that shrinks as much as the rounding did is taken to be zero. One that stays is real. */
#ifndef MSD_ALGEBRA_RESTORE_MULTIPLICITY_H
#define MSD_ALGEBRA_RESTORE_MULTIPLICITY_H

#include "base/flint.h"

typedef struct {
    fmpz_poly_t num, den;
} dense_ratio;

/* If `plain` has the true shape it is left alone. Otherwise it is replaced by a ratio that is as
 * near the truth and has that shape exactly, and the result is true. With `up_to_scale`, only the
 * numerator counts, and only its roots. */
bool shape_restore(dense_ratio *plain, const dense_ratio *coarse, const dense_ratio *fine,
                   bool up_to_scale);

#endif
