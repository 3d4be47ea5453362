/* Ends the program cleanly when memory runs out, and frees what it owns when it ends. FLINT and
 * GMP would abort, and only a program may replace their allocators. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise */
#include "common/cli.h"

#include <gmp.h>

#include <flint/flint.h>
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static void *checked(void *memory)
{
    static const char message[] =
        "error: out of memory: the job is past the limit of the memory available\n";
    if (memory)
        return memory;
    /* Other threads may be at work, so nothing is unwound. */
    files_abandon();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_LIMIT);
}

/* Touching a large block for the first time, a small page at a time, takes longer than most of the
 * work that is done in it. */
static void *in_large_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    enum { LARGE = 4 << 20 };
    if (size >= LARGE) {
        const size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise((char *)memory - offset, size + offset, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

static void *checked_malloc(size_t size)
{
    return in_large_pages(checked(malloc(size ? size : 1)), size);
}

static void *checked_calloc(size_t count, size_t size)
{
    return in_large_pages(checked(calloc(count ? count : 1, size ? size : 1)), count * size);
}

static void *checked_realloc(void *memory, size_t size)
{
    return in_large_pages(checked(realloc(memory, size ? size : 1)), size);
}

static void *gmp_realloc(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return checked_realloc(memory, size);
}

typedef struct owned {
    void *object;
    void (*release)(void *);
    struct owned *next;
} owned;

static owned *newest;

void *own(void *object, void (*release)(void *))
{
    owned *entry = checked_malloc(sizeof *entry);
    *entry = (owned){object, release, newest};
    newest = entry;
    return object;
}

void *allocate(size_t count, size_t size)
{
    return own(checked_calloc(count, size), free);
}

static void release_string(void *string)
{
    msd_string_free(string);
}

const char *own_string(char *string)
{
    return own(string, release_string);
}

/* Under a tight cap, one of OpenBLAS's threads may wait for its buffer for ever, so nothing may
 * wait for that thread. */
static bool is_capped(void)
{
    struct rlimit cap;
    return getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY;
}

void leave(int exit_status)
{
    clear_progress();
    files_abandon();
    while (newest) {
        owned *entry = newest;
        newest = entry->next;
        entry->release(entry->object);
        free(entry);
    }
    /* All results have been flushed by now. */
    if (is_capped())
        _exit(exit_status);
    exit(exit_status);
}

/* OpenBLAS calls this itself before a fork, and starts its threads again when it has work for them.
 * Another BLAS has no such function. */
extern int blas_thread_shutdown_(void) __attribute__((weak));

void memory_start(void)
{
    /* New threads spin for longer than most jobs take, on the cores that the job needs. */
    if (blas_thread_shutdown_ && !is_capped())
        blas_thread_shutdown_();
    __flint_set_memory_functions(checked_malloc, checked_calloc, checked_realloc, free);
    mp_set_memory_functions(checked_malloc, gmp_realloc, NULL);
    json_set_alloc_funcs(checked_malloc, free);
}
