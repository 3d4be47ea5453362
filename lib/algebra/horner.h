/* Rigorous values of a whole-number polynomial at a complex point. */
#ifndef ALGEBRA_HORNER_H
#define ALGEBRA_HORNER_H

#include "base/flint.h"

/* Encloses p over the ball z, rounding `precision` bits below its largest term. */
void horner(acb_t value, const fmpz_poly_t p, const acb_t z, slong precision);

/* For an exact z: the value, exactly or with `bits` correct bits. `*lost_bits` is a guess at how
 * many more cancel, and is corrected for the next call. */
void horner_accurately(acb_t value, const fmpz_poly_t p, acb_srcptr z, slong bits,
                       slong *lost_bits);

#endif
