#include "base/threads.h"

#include "base/memory.h"

#include <msd/base.h>
#include <pthread.h>
#include <unistd.h>

enum { MOST_THREADS = 256 };

/* Of this thread alone. It is 1 while the thread shares a job, so that no helper starts more. */
static _Thread_local size_t thread_limit;

void msd_limit_threads(size_t count)
{
    thread_limit = count;
}

size_t thread_count(size_t jobs)
{
    const size_t wanted = jobs ? jobs : (size_t)FLINT_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    return FLINT_MIN(wanted, thread_limit ? FLINT_MIN(thread_limit, MOST_THREADS) : MOST_THREADS);
}

typedef struct {
    void (*work)(void *);
    void *data;
} task;

static void *help(void *state)
{
    const task *t = state;
    memory_watch_thread();
    thread_limit = 1;
    t->work(t->data);
    return NULL;
}

void work_in_parallel(void (*work)(void *), void *data, size_t threads)
{
    pthread_t helpers[MOST_THREADS];
    task t = {work, data};
    size_t started = 0;
    while (started + 1 < FLINT_MIN(threads, MOST_THREADS) &&
           !pthread_create(&helpers[started], NULL, help, &t))
        started++;
    const size_t limit = thread_limit;
    thread_limit = started ? 1 : limit;
    work(data);
    thread_limit = limit;
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

typedef struct {
    void (*work)(void *, slong);
    void *data;
    slong count;
    atomic_long next;
    pthread_t caller;
} index_queue;

static void take_indices(void *state)
{
    index_queue *q = state;
    if (q->count > 0 && pthread_equal(pthread_self(), q->caller))
        q->work(q->data, 0);
    for (slong i; (i = atomic_fetch_add(&q->next, 1)) < q->count;)
        q->work(q->data, i);
}

void work_on_each(void (*work)(void *, slong), void *data, slong count, bool long_enough)
{
    enum { MOST_WORTH_STARTING = 16 };
    index_queue q = {work, data, count, 1, pthread_self()};
    const size_t cores = long_enough ? thread_count(0) : 1;
    work_in_parallel(take_indices, &q,
                     FLINT_MIN(cores, (size_t)FLINT_MIN(count, MOST_WORTH_STARTING)));
}
