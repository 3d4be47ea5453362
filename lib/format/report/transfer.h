#ifndef MSD_FORMAT_REPORT_TRANSFER_H
#define MSD_FORMAT_REPORT_TRANSFER_H

#include "analysis/transfer/transfer.h"
#include "format/report/report.h"

/* How a system was made discrete, if it was: as a sentence, and as keys of an object. */
void describe_sampling(document *d, const sampling *s);
void json_add_sampling(json_t *object, const sampling *s);

/* Calls `add` with the system's irrational values as they were typed, where that can be done. */
typedef msd_status system_reporter(msd_report *report, const msd_system *system, msd_error *error);
msd_status report_as_typed(system_reporter *add, msd_report *report, const msd_system *system,
                           msd_error *error);

#endif
