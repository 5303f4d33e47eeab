#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

void prefer_huge_pages(void *block, size_t size)
{
    if (size < 2 * HUGE_PAGE)
        return;
    // Advice for a part would split the block's mapping, which realloc() then has to copy.
    size_t lead = (uintptr_t)block % (size_t)getpagesize();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its block
    madvise((void *)((uintptr_t)block - lead), lead + size, MADV_HUGEPAGE);
}

void *allocate_table(size_t count, size_t item_size)
{
    size_t size;
    void *table;
    if (__builtin_mul_overflow(count, item_size, &size) || size < HUGE_PAGE)
        return calloc(count, item_size);
    if (posix_memalign(&table, HUGE_PAGE, size))
        return NULL;
    madvise(table, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memset(table, 0, size);
}
