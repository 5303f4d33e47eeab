#pragma once

#include <stddef.h>

/// calloc() for tables that are used all over. Large ones get huge pages where the system has
/// them, which saves page faults and misses of the TLB. Free the result with free().
void *allocate_table(size_t count, size_t item_size);
