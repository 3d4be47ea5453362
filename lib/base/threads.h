/* Work on several cores. */
#ifndef MSD_BASE_THREADS_H
#define MSD_BASE_THREADS_H

#include "base/flint.h"

/* How many threads `jobs` asks for; 0 asks for one for each core. */
size_t thread_count(size_t jobs);

/* Calls `work` on that many threads, this one among them, and waits for them all. If one cannot
 * start, the others must do its share. */
void work_in_parallel(void (*work)(void *), void *data, size_t threads);

/* Calls `work` once for each index below `count`: on every core if the job is `long_enough` to
 * pay for threads, and otherwise in order. This thread takes index 0. */
void work_on_each(void (*work)(void *, slong), void *data, slong count, bool long_enough);

#endif
