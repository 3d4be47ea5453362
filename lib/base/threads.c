#include "base/threads.h"

#include "base/memory.h"

#include <pthread.h>
#include <unistd.h>

enum { MOST_THREADS = 256 };

size_t thread_count(size_t jobs)
{
    return FLINT_MIN(jobs ? jobs : (size_t)FLINT_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1),
                     MOST_THREADS);
}

typedef struct {
    void (*work)(void *);
    void *data;
} task;

static void *help(void *state)
{
    const task *t = state;
    memory_watch_thread();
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
    work(data);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
