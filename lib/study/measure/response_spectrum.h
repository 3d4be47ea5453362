/* The extremes of the response to a log, mode by mode, as a response spectrum needs many times. */
#ifndef MSD_STUDY_MEASURE_RESPONSE_SPECTRUM_H
#define MSD_STUDY_MEASURE_RESPONSE_SPECTRUM_H

#include "algebra/longdouble_poly.h"
#include "study/measure/scenario.h"

#include <msd/simulation.h>

typedef struct response_spectrum response_spectrum;

/* NULL unless one log is all that moves the system, and the output follows it without a derivative.
 */
response_spectrum *response_spectrum_new(const msd_scenario *s, const msd_system *symbolic,
                                         const ratfn *det, size_t output);
void response_spectrum_free(response_spectrum *r);

/* All but the mean and the RMS, to 1e-11 of the peak. False if the modes cancel too much for that.
 */
bool response_spectrum_extremes(msd_statistics *found, const response_spectrum *r,
                                const ld_roots *poles, const long double *symbols);

#endif
