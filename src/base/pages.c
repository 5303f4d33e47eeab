#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/// A virtual machine may have to fetch a huge page from its host, which takes milliseconds. That
/// would double the time of a short run.
enum { LEAST_SIZE = 16 << 20 };

void prefer_huge_pages(void *block, size_t size)
{
    if (!block || size < LEAST_SIZE)
        return;
    // Advice for a part would split the block's mapping, which realloc() then has to copy.
    size_t lead = (uintptr_t)block % (size_t)getpagesize();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its block
    madvise((void *)((uintptr_t)block - lead), lead + size, MADV_HUGEPAGE);
}

void *allocate_table(size_t count, size_t item_size)
{
    void *table = calloc(count, item_size);
    prefer_huge_pages(table, count * item_size);
    return table;
}
