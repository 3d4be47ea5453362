/* Polynomials along the imaginary axis, as polynomials in x = omega^2. */
#ifndef ALGEBRA_AXIS_H
#define ALGEBRA_AXIS_H

#include "base/flint.h"

/* a(i omega) b(-i omega) = real(x) + i omega imaginary(x). Both start as zero, and `imaginary` may
 * be NULL. */
void product_on_axis(fmpz_poly_t real, fmpz_poly_t imaginary, const fmpz_poly_t a,
                     const fmpz_poly_t b);

/* Divides out of `p` every root that it shares with `other`. */
void remove_shared_roots(fmpz_poly_t p, const fmpz_poly_t other);

#endif
