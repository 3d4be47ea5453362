/* A smooth function over a short stretch of time, as a Chebyshev series on x from -1 to 1. */
#ifndef SIM_SPAN_H
#define SIM_SPAN_H

#include <stdbool.h>

enum { SPAN_DEGREE = 16, SPAN_NODES = SPAN_DEGREE + 1 };

/* cos(pi k/SPAN_DEGREE) for a whole turn. */
typedef struct {
    double cosines[2 * SPAN_DEGREE];
} span_grid;

typedef struct {
    double values[SPAN_NODES]; /* at the nodes, from x = -1 */
    double c[SPAN_NODES];
} curve;

void span_grid_init(span_grid *g);

/* Where node k is, from 0 to 1. */
double span_node(const span_grid *g, int k);

/* Finds the series from the values. */
void curve_fit(curve *y, const span_grid *g);

/* What the series would have been missing had it stopped just short. */
double curve_tail(const curve *y);

double curve_at(const curve *y, double x);

/* The part from x = `low` on, stretched to fill the span. */
void curve_trim(curve *y, const span_grid *g, double low);

/* Replaces y by `start` plus its integral over time, in a span of that length. */
void curve_integrate(curve *y, const span_grid *g, double start, double length);

double curve_mean(const curve *y);

/* The mean of (y/unit)^2. */
double curve_mean_square(const curve *y, double unit);

/* If sign * y passes `*best` by more than `margin`, raises that to its greatest value and sets `*x`
 * to where that is. Bounds on the curvature exclude a higher point. */
bool curve_raise(double *best, double *x, const curve *y, int sign, double margin);

#endif
