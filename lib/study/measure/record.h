/* The extremes of the response to a log, mode by mode, as a response spectrum needs many times. */
#ifndef MSD_STUDY_MEASURE_RECORD_H
#define MSD_STUDY_MEASURE_RECORD_H

#include "algebra/quick.h"
#include "study/measure/scenario.h"

#include <msd/simulation.h>

typedef struct quick_record quick_record;

/* NULL unless one log is all that moves the system, and the output follows it without a derivative.
 */
quick_record *quick_record_new(const msd_scenario *s, const msd_system *symbolic, const ratfn *det,
                               size_t output);
void quick_record_free(quick_record *r);

/* All but the mean and the RMS, to 1e-11 of the peak. False if the modes cancel too much for that.
 */
bool quick_record_extremes(msd_statistics *found, const quick_record *r, const quick_roots *poles,
                           const long double *symbols);

#endif
