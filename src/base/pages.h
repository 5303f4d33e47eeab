// Huge pages, where the system has them, save page faults and misses of the TLB.
#pragma once

#include <stddef.h>

/// Asks for them, if the block is large enough to gain. It is only advice, and so cannot fail.
void prefer_huge_pages(void *block, size_t size);
/// calloc() for tables that are used all over. Free the result with free().
void *allocate_table(size_t count, size_t item_size);
