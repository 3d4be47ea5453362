/* The discrete Fourier transform in doubles, by the method of Cooley and Tukey (1965). */
#ifndef MSD_NUMERIC_FFT_H
#define MSD_NUMERIC_FFT_H

#include "base/flint.h"

#include <complex.h>
#include <stddef.h>

/* Replaces x[k] by the sum of x[j] exp(-2 pi i j k/size). `size` is a power of two. */
void fft(double complex *x, size_t size);

#endif
