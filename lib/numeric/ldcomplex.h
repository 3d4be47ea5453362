/* Complex numbers in extended precision. */
#ifndef MSD_NUMERIC_LDCOMPLEX_H
#define MSD_NUMERIC_LDCOMPLEX_H

#include <math.h>

/* Not C's complex type, whose products check for infinities at great cost. */
typedef struct {
    long double re, im;
} ldcomplex;

static inline ldcomplex plus(ldcomplex a, ldcomplex b)
{
    return (ldcomplex){a.re + b.re, a.im + b.im};
}

static inline ldcomplex minus(ldcomplex a, ldcomplex b)
{
    return (ldcomplex){a.re - b.re, a.im - b.im};
}

static inline ldcomplex times(ldcomplex a, ldcomplex b)
{
    return (ldcomplex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline ldcomplex reciprocal(ldcomplex a)
{
    long double scale = 1 / (a.re * a.re + a.im * a.im);
    return (ldcomplex){a.re * scale, -a.im * scale};
}

static inline long double modulus(ldcomplex a)
{
    return sqrtl(a.re * a.re + a.im * a.im);
}

/* Within a factor of sqrt(2) below the modulus, and much cheaper. */
static inline long double larger_part(ldcomplex a)
{
    return fabsl(a.re) > fabsl(a.im) ? fabsl(a.re) : fabsl(a.im);
}

#endif
