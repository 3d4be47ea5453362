/* All roots of a whole-number polynomial: certified, with exact multiplicities, and known exactly
 * to be on or off each axis. */
#ifndef ALGEBRA_ROOTS_H
#define ALGEBRA_ROOTS_H

#include "algebra/isolate.h"
#include "base/error.h"

/* A part of `value` that is zero is exactly zero; any other is right to 56 bits or more. */
typedef struct {
    acb_t value;
    disc home;
    slong factor, multiplicity;
    slong lost_bits; /* to cancellation in the slope there, once it has been refined */
} root;

/* Only the roots with no negative imaginary part are held, by rising modulus. The factors are
 * squarefree and pairwise coprime. Start from {0}. */
typedef struct {
    root *roots;
    fmpz_poly_struct *factors, *slopes;
    slong count, factor_count;
    progress_monitor *progress; /* may be lent for the next search, which it can then cancel */
} root_set;

/* `known` roots of another polynomial are reused where the two share factors. It and `guesses`
 * may be NULL. The zero polynomial gets no roots. */
msd_status roots_find(root_set *set, const fmpz_poly_t p, const root_set *known,
                      const root_estimates *guesses, msd_error *error);
void roots_clear(root_set *set);
void roots_copy(root_set *set, const root_set *source);

/* Narrows one root to a relative radius of 2^-bits. */
void root_refine(root_set *set, slong index, slong bits);

/* Whether root `index` is a root of `p`, exactly. */
bool root_satisfies(root_set *set, slong index, const fmpz_poly_t p);

/* -1, 0 or 1 for left of, on or right of the imaginary axis. */
int root_side(const root *r);
bool root_is_real(const root *r);
double complex root_to_complex(const root *r);

/* Roots on one side, counting conjugates and multiplicity. */
slong roots_on_side(const root_set *set, int side);

/* Appends every root and conjugate once. */
void estimates_add_roots(root_estimates *s, const root_set *set);

/* The same, each as often as it is repeated. */
void estimates_add_repeated_roots(root_estimates *s, const root_set *set);

#endif
