/* Poles that several frequency responses share, by the vector fitting of Gustavsen and Semlyen,
 * IEEE Transactions on Power Delivery 14 (1999). Each response is
 *
 *     the sum of r/(s - p) + r* / (s - p*), and of c s^k for k from -2 to 2,
 *
 * where the powers stand for the modes outside the band, whether it is of position, velocity or
 * acceleration. */
#ifndef MSD_STUDY_MODAL_VECTOR_FIT_H
#define MSD_STUDY_MODAL_VECTOR_FIT_H

#include "base/flint.h"

#include <complex.h>
#include <stdbool.h>

enum { RESIDUAL_TERMS = 5 };

/* Arrays are by response, and then by row. The highest frequency is 1. */
typedef struct {
    double *omega, *weights;
    double complex *values;
    slong rows, responses;
} response_data;

/* Start from {0}. */
typedef struct {
    double complex *poles;    /* the upper one of each pair */
    double complex *residues; /* by response, and then by pole */
    double complex *values;   /* as in the data */
    slong count;
    double misfit; /* the weighted sum of squares; infinite if the fit failed */
} pole_fit;

/* The best fit that moving these poles finds. */
pole_fit vector_fit(const response_data *data, const double complex *starts, slong count);
void pole_fit_clear(pole_fit *f);

#endif
