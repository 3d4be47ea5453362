/* Quick proofs, modulo a prime, that polynomials share no factor. A true gcd costs far more. */
#ifndef ALGEBRA_COPRIME_H
#define ALGEBRA_COPRIME_H

#include "algebra/ring.h"

#include <stdint.h>

#define PROBE_PRIME UWORD(4611686018427387847)

/* Sets `image` to `p` with each symbol replaced by a number drawn from `seed`. */
void poly_random_image(nmod_poly_t image, const fmpz_mpoly_t p, uint64_t seed, const ring *r);

/* True proves that the only common factor is a number. False proves nothing. */
bool polys_surely_coprime(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const ring *r);

/* The primitive gcd of two nonzero polynomials; quick when it is 1. */
void dense_gcd(fmpz_poly_t g, const fmpz_poly_t a, const fmpz_poly_t b);

/* The number of distinct roots of a nonzero polynomial, or very rarely fewer. */
slong dense_distinct_roots(const fmpz_poly_t p);

#endif
