/* Real partial fractions, exactly, with symbols. Here a ratfn whose denominator is free of s is a
 * polynomial in s. */
#ifndef MSD_ALGEBRA_PARTIAL_FRACTIONS_EXACT_H
#define MSD_ALGEBRA_PARTIAL_FRACTIONS_EXACT_H

#include "algebra/formula.h"

typedef struct {
    ratfn factor; /* irreducible, with whole coefficients and a positive first term */
    slong power;
} pole_factor;

/* Start from {0}. By rising degree. */
typedef struct {
    pole_factor *items;
    slong count;
} factor_list;

/* Adds the factors of `p` that hold s, unless they are there already. */
msd_status factors_add(factor_list *list, const fmpz_mpoly_t p, const ring *r, msd_error *error);
void factors_clear(factor_list *list);

/* A polynomial in s as a product, without any factor that is free of s. */
const math *factors_formula(math_pool *p, const fmpz_mpoly_t poly, const ring *r);

/* y with its denominator in factors. */
const math *factored_formula(math_pool *p, const ratfn *y);

/* Either result may be NULL, and either may be `a`. */
void ratfn_divide(ratfn *quotient, ratfn *rest, const ratfn *a, const ratfn *b);

/* numerator/factor^power, where the numerator has the lower degree and may be zero. A power of 0
 * is the polynomial part. */
typedef struct {
    ratfn numerator, factor;
    slong power;
} fraction;

/* Start from {0}. For each factor, the powers rise. */
typedef struct {
    fraction *items;
    slong count;
} fraction_list;

msd_status fractions_init(fraction_list *list, const ratfn *y, msd_error *error);
void fractions_clear(fraction_list *list);

/* `beside` goes in the numerator, and may be NULL. */
const math *fraction_formula(math_pool *p, const fraction *f, const math *beside);

#endif
