/* Splits a polynomial by the multiplicities of its roots. */
#ifndef ALGEBRA_SQUAREFREE_H
#define ALGEBRA_SQUAREFREE_H

#include "base/flint.h"

/* Appends coprime squarefree factors of a primitive `p` that is not constant, with their powers. */
void squarefree_factors(fmpz_poly_factor_t parts, const fmpz_poly_t p);

#endif
