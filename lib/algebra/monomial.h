/* The variables of one term, found without visiting those that are absent. With hundreds of
 * symbols and millions of terms, unpacking every exponent would dominate. */
#ifndef ALGEBRA_MONOMIAL_H
#define ALGEBRA_MONOMIAL_H

#include "algebra/ring.h"

typedef struct {
    slong variable;
    ulong exponent;
} monomial_factor;

/* Fills `factors`, which has room for every variable, in the ring's order; returns the count.
 * This reads FLINT's own packing for lexical order: the last variable in the low bits of
 * the first word, and no field across two words. */
static inline slong monomial_factors(monomial_factor *factors, const fmpz_mpoly_t p, slong index,
                                     const ring *r)
{
    const unsigned bits = (unsigned)p->bits,
                   per_word = bits == 8 ? FLINT_BITS / 8 : FLINT_BITS / bits;
    const ulong mask = ~UWORD(0) >> (FLINT_BITS - bits);
    const slong words = mpoly_words_per_exp(p->bits, r->ctx->minfo);
    slong count = 0;
    for (slong w = words - 1; w >= 0; w--)
        for (ulong word = p->exps[index * words + w]; word;) {
            unsigned top = FLINT_BITS - 1 - (unsigned)__builtin_clzl(word);
            unsigned field =
                bits == 8 ? top / 8 : top / bits; /* 8 is usual, and dividing is slow */
            factors[count].variable = r->count - 1 - (w * per_word + field);
            factors[count++].exponent = word >> (field * bits);
            word &= ~(mask << (field * bits));
        }
    return count;
}

#endif
