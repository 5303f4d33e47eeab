#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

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
