/* Small polynomials in long doubles with error bounds, for work that is repeated many times.
 * Each call says when it cannot vouch for its answer, and the caller then works exactly. */
#ifndef ALGEBRA_QUICK_H
#define ALGEBRA_QUICK_H

#include "algebra/point.h"
#include "algebra/ratfn.h"

enum { QUICK_DEGREE = 24, QUICK_TERMS = 20000 };

/* A polynomial in s; `error` bounds that of each coefficient. */
typedef struct {
    slong degree;
    long double a[QUICK_DEGREE + 1], error[QUICK_DEGREE + 1];
} quick_poly;

/* A polynomial in s and the symbols, laid out for evaluation. Start from {0}. */
typedef struct {
    slong degree, count, variables;
    long double *coefficients, rounding;
    int *exponents; /* `variables` for each term */
} quick_formula;

/* Of p/s^shift. False if it is too large. */
bool quick_formula_init(quick_formula *f, const fmpz_mpoly_t p, slong shift, const ring *r);
void quick_formula_clear(quick_formula *f);

/* `symbols` are in the ring's order from index 1, each right to rounding. */
void quick_substitute(quick_poly *p, const quick_formula *f, const long double *symbols);

/* The value, and a bound on its error if the true argument is within `radius` of z. */
point quick_value(long double *error, const quick_poly *p, point z, long double radius);

/* Each disc holds one root. A real root has an imaginary part of exactly zero. */
typedef struct {
    slong count;
    point z[QUICK_DEGREE];
    long double radius[QUICK_DEGREE];
} quick_roots;

/* What leaves a result of the roots right to the 15 digits that are printed, or nearly. */
#define QUICK_ACCURACY 1e-14L

/* Starts from the roots already there, if their count is right. Returns the relative accuracy of
 * the real parts, which is infinite with a root on the axis or a repeated one. */
long double quick_find_roots(quick_roots *roots, const quick_poly *p);

#endif
