/* Complex numbers in extended precision. */
#ifndef ALGEBRA_POINT_H
#define ALGEBRA_POINT_H

#include <math.h>

/* Not C's complex type, whose products check for infinities at great cost. */
typedef struct {
    long double re, im;
} point;

static inline point plus(point a, point b)
{
    return (point){a.re + b.re, a.im + b.im};
}

static inline point minus(point a, point b)
{
    return (point){a.re - b.re, a.im - b.im};
}

static inline point times(point a, point b)
{
    return (point){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline point reciprocal(point a)
{
    long double scale = 1 / (a.re * a.re + a.im * a.im);
    return (point){a.re * scale, -a.im * scale};
}

static inline long double modulus(point a)
{
    return sqrtl(a.re * a.re + a.im * a.im);
}

/* Within a factor of sqrt(2) below the modulus, and much cheaper. */
static inline long double larger_part(point a)
{
    return fabsl(a.re) > fabsl(a.im) ? fabsl(a.re) : fabsl(a.im);
}

#endif
