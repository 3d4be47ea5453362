/* Refuses arithmetic whose result would be past a limit, before the work is done. */
#ifndef ALGEBRA_SIZE_H
#define ALGEBRA_SIZE_H

#include "algebra/ratfn.h"

/* Fails if a polynomial of these dimensions is past a limit. */
msd_status size_check(double degree, double bits, double terms, const ring *r, msd_error *error);

msd_status size_check_ratfn(const ratfn *f, msd_error *error);
msd_status size_check_product(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const ring *r,
                              msd_error *error);
msd_status size_check_power(const fmpz_mpoly_t p, slong exponent, const ring *r, msd_error *error);

/* Fails if one step of hand algebra on polynomials with these terms would be too large. */
msd_status check_algebra_size(double terms, msd_error *error);

#endif
