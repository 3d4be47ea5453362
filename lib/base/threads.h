/* Work on several cores. */
#ifndef MSD_BASE_THREADS_H
#define MSD_BASE_THREADS_H

#include <stddef.h>

/* How many threads `jobs` asks for; 0 asks for one for each core. */
size_t thread_count(size_t jobs);

/* Calls `work` on that many threads, this one among them, and waits for them all. If one cannot
 * start, the others must do its share. */
void work_in_parallel(void (*work)(void *), void *data, size_t threads);

#endif
