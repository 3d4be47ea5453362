#include "base/progress.h"

#include "base/memory.h"

#include <math.h>
#include <pthread.h>
#include <time.h>

#define SECONDS_BETWEEN_CALLS 0.1

struct progress_monitor {
    owner_count owners;
    msd_progress_handler *handler;
    void *data;
    pthread_mutex_t lock; /* so that the handler runs on one thread at a time */
    const char *_Atomic job;
    _Atomic double fraction, next_call;
};

progress_monitor *progress_new(msd_progress_handler *handler, void *data)
{
    if (!handler)
        return NULL;
    progress_monitor *p = NEW(progress_monitor, 1);
    p->handler = handler;
    p->data = data;
    p->job = "working";
    p->fraction = NAN;
    pthread_mutex_init(&p->lock, NULL);
    return p;
}

progress_monitor *progress_share(progress_monitor *p)
{
    if (p)
        owners_add(&p->owners);
    return p;
}

void progress_free(progress_monitor *p)
{
    if (!p || !owners_drop(&p->owners))
        return;
    pthread_mutex_destroy(&p->lock);
    memory_free(p);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

msd_status progress_report(progress_monitor *p, const char *job, double fraction, msd_error *error)
{
    if (!p)
        return MSD_OK;
    if (job) {
        atomic_store_explicit(&p->job, job, memory_order_relaxed);
        atomic_store_explicit(&p->fraction, fraction > 1 ? 1 : fraction, memory_order_relaxed);
    }
    if (seconds_now() < p->next_call)
        return MSD_OK;
    bool goes_on = true;
    pthread_mutex_lock(&p->lock);
    if (seconds_now() >= p->next_call) {
        goes_on = p->handler(p->job, p->fraction, p->data);
        /* After a refusal every thread asks at once, and so stops. */
        p->next_call = goes_on ? seconds_now() + SECONDS_BETWEEN_CALLS : 0;
    }
    pthread_mutex_unlock(&p->lock);
    return goes_on ? MSD_OK : fail_cancelled(error);
}
