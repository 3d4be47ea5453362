#ifndef MSD_FORMAT_REPORT_TRANSFER_H
#define MSD_FORMAT_REPORT_TRANSFER_H

#include "analysis/transfer/transfer.h"
#include "format/report/report.h"

/* How a system was made discrete, if it was: as a sentence, and as keys of an object. */
void describe_sampling(document *d, const sampling *s);
void json_add_sampling(json_t *object, const sampling *s);

#endif
