#ifndef ANALYSIS_FREQUENCY_RANDOM_H
#define ANALYSIS_FREQUENCY_RANDOM_H

#include "algebra/quick.h"
#include "signal/spectrum.h"

/* The RMS response of numerator/(lead (s - p1) (s - p2)...). False unless every pole is stable, and
 * the bound on the numerator's rounding vouches for the result. */
bool quick_rms(double *rms, const density *d, const quick_poly *numerator, long double lead,
               const quick_roots *poles);

#endif
