#include "base/memory.h"

#include <msd/base.h>
#include <sys/resource.h>

void *memory_new(size_t count, size_t size)
{
    return flint_calloc(count ? count : 1, size);
}

void *memory_copy(const void *items, size_t count, size_t size)
{
    void *copy = memory_new(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void memory_free(void *memory)
{
    if (memory)
        flint_free(memory);
}

char *string_copy(const char *string)
{
    return memory_copy(string, strlen(string) + 1, 1);
}

void *memory_extend(void *items, size_t count, size_t size)
{
    enum { FIRST_CAPACITY = 4 };
    if (!items)
        items = flint_malloc(FIRST_CAPACITY * size);
    else if (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)
        items = flint_realloc(items, 2 * count * size);
    memset((char *)items + count * size, 0, size);
    return items;
}

void memory_check_room_for_blas(void)
{
    enum { BLAS_BUFFER_BYTES = 129 << 20 };
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
        flint_free(flint_malloc(BLAS_BUFFER_BYTES));
}

void msd_string_free(char *string)
{
    memory_free(string);
}
