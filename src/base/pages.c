#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/// A virtual machine may have to fetch a huge page from its host, which takes milliseconds. That
/// would double the time of a short run.
enum { LEAST_HUGE = 64 << 20, LEAST_WRITTEN = 128 << 10 };

void prefer_huge_pages(void *block, size_t size)
{
    if (!block || size < LEAST_HUGE)
        return;
    // Advice for a part would split the block's mapping, which realloc() then has to copy.
    size_t lead = (uintptr_t)block % (size_t)getpagesize();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its block
    madvise((void *)((uintptr_t)block - lead), lead + size, MADV_HUGEPAGE);
}

void *allocate_table(size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size < LEAST_WRITTEN)
        return calloc(count, item_size);
    void *table = malloc(size);
    if (!table)
        return NULL;
    prefer_huge_pages(table, size);
    // A fresh page that is read before it is written takes two faults, and stops the other threads.
    explicit_bzero(table, size);
    return table;
}
