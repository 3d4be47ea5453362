/* The zero of a function of one variable, between two points where its signs differ. */
#ifndef MSD_NUMERIC_BRACKET_H
#define MSD_NUMERIC_BRACKET_H

/* `*slope` starts as NaN, and may be left so. */
typedef double bracketed_function(double x, double *slope, void *data);

typedef struct {
    double x[2], f[2];
    double relative, absolute; /* it stops within relative |x| + absolute of the zero */
} bracket;

/* NaN if the function is. With no slopes, the result is the last point that was tried. */
double bracket_solve(bracket b, bracketed_function *function, void *data);

#endif
