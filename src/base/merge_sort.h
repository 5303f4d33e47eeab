// A stable sort for items that are nearly in order, as records in time are. It merges only where
// two neighbouring runs overlap, so it takes linear time and next to no memory on such items.
#pragma once

#include "base/array.h"

typedef bool precedes_fn(const void *a, const void *b);

/// Merges the sorted runs that end at `middle` and at `end`.
MUST_USE static inline __attribute__((always_inline)) quern_error *
merge_overlap(char *first, char *middle, const char *end, size_t size, precedes_fn *precedes,
              byte_array *spare)
{
    for (size_t left = (size_t)(middle - first) / size; left;) {
        size_t half = left / 2;
        bool stays = !precedes(middle, first + half * size);
        first += stays ? (half + 1) * size : 0;
        left = stays ? left - half - 1 : half;
    }
    spare->count = 0;
    TRY(bytes_append(spare, span_between(first, middle)));
    for (const char *moved = spare->items; moved < spare->items + spare->count; first += size) {
        bool takes_later = middle < end && precedes(middle, moved);
        memcpy(first, takes_later ? middle : moved, size);
        middle += takes_later ? size : 0;
        moved += takes_later ? 0 : size;
    }
    return NULL;
}

enum { INSERTED_RUN = 32, LARGEST_SORTED_ITEM = 32 };

static inline __attribute__((always_inline)) void insert_in_runs(char *items, size_t count,
                                                                 size_t size, precedes_fn *precedes)
{
    for (size_t i = 1; i < count; i++) {
        _Alignas(uint64_t) char item[LARGEST_SORTED_ITEM];
        size_t place = i;
        memcpy(item, items + i * size, size);
        for (; place % INSERTED_RUN && precedes(item, items + (place - 1) * size); place--)
            memcpy(items + place * size, items + (place - 1) * size, size);
        if (place != i)
            memcpy(items + place * size, item, size);
    }
}

/// It is inlined so that `precedes` is. An item has at most LARGEST_SORTED_ITEM bytes.
MUST_USE static inline __attribute__((always_inline)) quern_error *
merge_sort(void *items, size_t count, size_t size, precedes_fn *precedes)
{
    SCOPED(array_free) byte_array spare = {0};
    insert_in_runs(items, count, size, precedes);
    for (size_t run = INSERTED_RUN; run < count; run *= 2) {
        for (size_t first = 0; first + run < count; first += 2 * run) {
            char *start = (char *)items + first * size, *middle = start + run * size;
            if (precedes(middle, middle - size))
                TRY(merge_overlap(start, middle, start + MIN(2 * run, count - first) * size, size,
                                  precedes, &spare));
        }
    }
    return NULL;
}
