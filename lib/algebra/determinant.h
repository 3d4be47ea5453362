/* Exact determinants: chooses between minors and modular elimination. */
#ifndef ALGEBRA_DETERMINANT_H
#define ALGEBRA_DETERMINANT_H

#include "algebra/sparse.h"

msd_status determinant(fmpz_mpoly_t det, const sparse *m, msd_error *error);

#endif
