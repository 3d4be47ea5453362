/* Floating-point eigenvalues, which serve as seeds and time scales, never as verdicts. */
#ifndef ALGEBRA_EIGEN_H
#define ALGEBRA_EIGEN_H

#include "algebra/isolate.h"

/* Appends the eigenvalues of an n by n matrix, which is overwritten; none if LAPACK fails. */
void estimates_add_eigenvalues(root_estimates *s, double *matrix, slong n);

/* A round length of time that shows the whole transient of a response with these poles. */
double transient_span(const root_estimates *poles);

#endif
