/* Small polynomials in long doubles with error bounds, for work that is repeated many times.
 * Each call says when it cannot vouch for its answer, and the caller then works exactly. */
#ifndef MSD_ALGEBRA_LONGDOUBLE_POLY_H
#define MSD_ALGEBRA_LONGDOUBLE_POLY_H

#include "algebra/ratfn.h"
#include "numeric/ldcomplex.h"

enum { LD_MOST_DEGREE = 24, LD_MOST_TERMS = 20000 };

/* A polynomial in s; `error` bounds that of each coefficient. */
typedef struct {
    slong degree;
    long double a[LD_MOST_DEGREE + 1], error[LD_MOST_DEGREE + 1];
} ld_poly;

/* A product of symbols: an earlier one, times one more symbol. The first is 1. */
typedef struct {
    int earlier, symbol;
} ld_monomial;

/* The symbols are split in two halves, with a monomial of each, since few of those make many
 * terms. Terms that share a power and a first monomial are next to each other. */
typedef struct {
    long double coefficient;
    int monomials[2];
    int power;    /* of s */
    int siblings; /* how many from this one on share those two */
} ld_term;

/* A polynomial in s and the symbols, laid out for evaluation. Start from {0}. */
typedef struct {
    slong degree, count, monomial_count;
    ld_term *terms;
    ld_monomial *monomials;
    long double rounding;
} ld_formula;

/* Of p/s^shift. False if it is too large. */
bool ld_formula_init(ld_formula *f, const fmpz_mpoly_t p, slong shift, const ring *r);
void ld_formula_clear(ld_formula *f);

/* `symbols` are in the ring's order from index 1, each right to rounding. */
void ld_formula_substitute(ld_poly *p, const ld_formula *f, const long double *symbols);

/* The value, and a bound on its error if the true argument is within `radius` of z. */
ldcomplex ld_poly_value(long double *error, const ld_poly *p, ldcomplex z, long double radius);

/* Each disc holds one root. A real root has an imaginary part of exactly zero. */
typedef struct {
    slong count;
    ldcomplex z[LD_MOST_DEGREE];
    long double radius[LD_MOST_DEGREE];
} ld_roots;

/* What leaves a result of the roots right to the 15 digits that are printed, or nearly. */
#define LD_ACCURACY 1e-14L

/* Starts from the roots already there, if their count is right. Returns the relative accuracy of
 * the real parts, which is infinite with a root on the axis or a repeated one. */
long double ld_find_roots(ld_roots *roots, const ld_poly *p);

/* A bound on a modulus that will do. It is usually a hundred times the error. */
#define LD_MODULUS_ACCURACY 1e-12L

/* The same, but the accuracy is relative to each modulus, so a root may lie on the axis. */
long double ld_find_moduli(ld_roots *roots, const ld_poly *p);

#endif
