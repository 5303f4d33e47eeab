// Growable arrays. A zeroed one is empty; growing moves the items.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/span.h"

/// The 32-bit index that refers to nothing.
#define NO_INDEX UINT32_MAX

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/// -1, 0 or 1, for comparison functions.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
#define ARRAY(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define SCOPED_ARRAY(type) SCOPED(array_free) ARRAY(type)

typedef ARRAY(char) byte_array;
typedef ARRAY(uint32_t) index_array;
typedef ARRAY(int64_t) cost_array;

/// Makes room for `needed` items in all.
#define array_reserve(array, needed) \
    ((needed) <= (array)->capacity || array_grow((array), (needed), sizeof *(array)->items) \
         ? NULL \
         : error_no_memory())

#define array_push(array, ...) \
    ((array)->count < (array)->capacity || \
             array_grow((array), (array)->count + 1, sizeof *(array)->items) \
         ? ((array)->items[(array)->count++] = (__VA_ARGS__), (quern_error *)NULL) \
         : error_no_memory())

/// Sets the count. New items are zeroed.
#define array_resize(array, new_count) \
    array_resize_sized((array), (new_count), sizeof *(array)->items)

/// Adds a copy of every item of `from`. The conditional only checks that the types agree.
#define array_append(array, from) \
    array_append_sized((array), 1 ? (from)->items : (array)->items, (from)->count, \
                       sizeof *(array)->items)

/// What the items take in memory.
#define array_bytes(array) ((array)->count * sizeof *(array)->items)

#define array_last(array) ((array)->items[(array)->count - 1])

bool array_grow(void *array, size_t needed, size_t item_size);
MUST_USE quern_error *array_resize_sized(void *array, size_t count, size_t item_size);
MUST_USE quern_error *array_append_sized(void *array, const void *items, size_t count,
                                         size_t item_size);
/// Frees the items of any ARRAY and leaves it empty.
void array_free(void *array);

MUST_USE quern_error *bytes_append(byte_array *bytes, struct span text);

static inline struct span bytes_span(const byte_array *bytes)
{
    return bytes->items ? (struct span){bytes->items, bytes->count} : SPAN("");
}

/// qsort_r for arrays that may be empty, and so NULL.
void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *, void *), const void *context);

/// Leaves the first `wanted` items as sort_items() would, and the rest in no order.
void sort_first_items(void *items, size_t count, size_t wanted, size_t item_size,
                      int (*compare)(const void *, const void *, void *), const void *context);
