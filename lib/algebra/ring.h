/* Polynomials in s and the symbols, with whole coefficients. */
#ifndef ALGEBRA_RING_H
#define ALGEBRA_RING_H

#include "base/flint.h"
#include "base/progress.h"
#include "base/scope.h"

/* Variable 0 is s. The order is lexical, so a polynomial's terms come in falling powers of s. */
typedef struct {
    fmpz_mpoly_ctx_t ctx;
    slong count;
    char **names;
    const struct math *const *shown; /* if not NULL: a formula for each variable, or NULL */
    bool rounded; /* long whole numbers come from rounding, and so are shown as decimals */
    progress_monitor *progress; /* of the model that it belongs to, for determinants; may be NULL */
} ring;

void ring_init(ring *r, const char *const *symbols, slong symbol_count);
void ring_clear(ring *r);

/* The degree in s of zero is -1. */
slong poly_degree(const fmpz_mpoly_t p, const ring *r);
void poly_coefficient(fmpz_mpoly_t c, const fmpz_mpoly_t p, slong power, const ring *r);
void poly_gcd(fmpz_mpoly_t g, const fmpz_mpoly_t a, const fmpz_mpoly_t b, const ring *r);

/* Between a polynomial in one variable alone and its dense form. */
void poly_to_dense(fmpz_poly_t dense, const fmpz_mpoly_t p, slong variable, const ring *r);
void poly_from_dense(fmpz_mpoly_t p, const fmpz_poly_t dense, const ring *r);

/* The lowest power of s in a polynomial that is not zero. */
slong poly_order_at_zero(const fmpz_mpoly_t p, const ring *r);

/* The sign that all its terms share, which is its own when every symbol is positive; else 0. */
int poly_plain_sign(const fmpz_mpoly_t p);

/* Copies into a ring that starts with the same variables. */
void poly_move(fmpz_mpoly_t result, const ring *to, const fmpz_mpoly_t p, const ring *from);

#endif
