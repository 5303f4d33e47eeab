#include "base/array.h"

#include <stdlib.h>

#include "base/pages.h"

// Every ARRAY has this layout. It is copied in and out, since the types differ.
typedef byte_array any_array;

enum { MIDDLE_SIZE = 32 << 10, LARGE_SIZE = 8 << 20, HUGE_SIZE = 256 << 20 };

static size_t next_capacity(size_t capacity, size_t item_size)
{
    size_t size = capacity * item_size;
    // Pages cost nothing until they are written to, and each copy writes to fresh ones. A large
    // array moves without a copy.
    if (size >= MIDDLE_SIZE && size < LARGE_SIZE)
        return MAX(MIN(capacity * 8, LARGE_SIZE / item_size + 1), capacity * 2);
    // Doubling a huge array would ask for far more than a limit on memory allows.
    return capacity + (size < HUGE_SIZE ? capacity : capacity / 4);
}

bool array_grow(void *array, size_t needed, size_t item_size)
{
    any_array any;
    memcpy(&any, array, sizeof any);
    size_t capacity = MAX(MAX(needed, next_capacity(any.capacity, item_size)), 8), size;
    if (__builtin_mul_overflow(capacity, item_size, &size))
        return false;
    char *items = realloc(any.items, size);
    if (!items)
        return false;
    prefer_huge_pages(items, size);
    any.items = items;
    any.capacity = capacity;
    memcpy(array, &any, sizeof any);
    return true;
}

quern_error *array_resize_sized(void *array, size_t count, size_t item_size)
{
    any_array any;
    memcpy(&any, array, sizeof any);
    if ((count > any.capacity || !any.items) && !array_grow(array, count, item_size))
        return error_no_memory();
    memcpy(&any, array, sizeof any);
    if (count > any.count)
        memset(any.items + any.count * item_size, 0, (count - any.count) * item_size);
    any.count = count;
    memcpy(array, &any, sizeof any);
    return NULL;
}

quern_error *array_append_sized(void *array, const void *items, size_t count, size_t item_size)
{
    any_array any;
    memcpy(&any, array, sizeof any);
    if (!count)
        return NULL;
    if (any.count + count > any.capacity && !array_grow(&any, any.count + count, item_size))
        return error_no_memory();
    memcpy(any.items + any.count * item_size, items, count * item_size);
    any.count += count;
    memcpy(array, &any, sizeof any);
    return NULL;
}

void array_free(void *array)
{
    any_array any;
    memcpy(&any, array, sizeof any);
    free(any.items);
    memset(array, 0, sizeof any);
}

quern_error *bytes_append(byte_array *bytes, struct span text)
{
    if (!text.size)
        return NULL;
    TRY(array_reserve(bytes, bytes->count + text.size));
    memcpy(bytes->items + bytes->count, text.data, text.size);
    bytes->count += text.size;
    return NULL;
}

void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *, void *), const void *context)
{
    if (count > 1)
        qsort_r(items, count, item_size, compare, (void *)context);
}

static void swap_bytes(char *a, char *b, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        char kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

void sort_first_items(void *items, size_t count, size_t wanted, size_t item_size,
                      int (*compare)(const void *, const void *, void *), const void *context)
{
    // Candidates gather at the front. Whenever they have doubled, the worse half is given up.
    char *bytes = items;
    size_t candidates = 0;
    bool has_bar = false;
    for (size_t i = 0; i < count && wanted; i++) {
        if (has_bar &&
            compare(bytes + i * item_size, bytes + (wanted - 1) * item_size, (void *)context) >= 0)
            continue;
        if (candidates++ != i)
            swap_bytes(bytes + (candidates - 1) * item_size, bytes + i * item_size, item_size);
        if (candidates / 2 >= wanted) {
            sort_items(items, candidates, item_size, compare, context);
            candidates = wanted;
            has_bar = true;
        }
    }
    sort_items(items, candidates, item_size, compare, context);
}
