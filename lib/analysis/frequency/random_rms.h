#ifndef MSD_ANALYSIS_FREQUENCY_RANDOM_RMS_H
#define MSD_ANALYSIS_FREQUENCY_RANDOM_RMS_H

#include "algebra/longdouble_poly.h"
#include "signal/spectrum.h"

/* The RMS response of numerator/(lead (s - p1) (s - p2)...). False unless every pole is stable, and
 * the bound on the numerator's rounding vouches for the result. */
bool rms_from_poles(double *rms, const density *d, const ld_poly *numerator, long double lead,
                    const ld_roots *poles);

#endif
