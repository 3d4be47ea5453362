/* Tells a program's handler, by the clock, how far a job has come, and learns whether to go on. */
#ifndef MSD_BASE_PROGRESS_H
#define MSD_BASE_PROGRESS_H

#include "base/error.h"

/* It is shared by a model's copies and by what is made from them. NULL is one that never asks. */
typedef struct progress_monitor progress_monitor;

progress_monitor *progress_new(msd_progress_handler *handler, void *data);
progress_monitor *progress_share(progress_monitor *p);
void progress_free(progress_monitor *p);

/* Any thread may call it, as often as it likes. `job` is a literal, or NULL to repeat the last
 * report. Fails with MSD_CANCELLED if the handler says to stop. */
msd_status progress_report(progress_monitor *p, const char *job, double done, msd_error *error);

static inline msd_status fail_cancelled(msd_error *error)
{
    return FAIL(error, MSD_CANCELLED, "the job was cancelled");
}

/* Exact algebra asks only in a job of this many equations or roots. A smaller one is soon done. */
enum { WORTH_WATCHING = 60 };

#endif
