/* Results as Octave or Python. A name is respelt wherever that language would misread it. */
#ifndef MSD_FORMAT_REPORT_EXPORT_H
#define MSD_FORMAT_REPORT_EXPORT_H

#include "analysis/transfer/realisation.h"
#include "format/report/report.h"

/* What goes before a report's body to make it a whole program. */
void code_frame(text *before, const msd_report *report);

/* These fail, and write nothing, if a number is beyond the range of a double. */
msd_status code_transfer(msd_report *report, const msd_transfer *t, msd_error *error);
msd_status code_state_space(msd_report *report, const msd_state_space *ss, msd_error *error);

void code_quantity(msd_report *report, const msd_system *system, const char *name,
                   const math *value);

#endif
