/* Rigorous values of a whole-number polynomial at a complex point. */
#ifndef ALGEBRA_HORNER_H
#define ALGEBRA_HORNER_H

#include "base/flint.h"

/* Encloses p over the ball z. */
void horner(acb_t value, const fmpz_poly_t p, const acb_t z, slong precision);

/* For an exact z: raises `*precision` until the value is exact or has `bits` correct bits. */
void horner_accurately(acb_t value, const fmpz_poly_t p, const acb_t z, slong bits,
                       slong *precision);

#endif
