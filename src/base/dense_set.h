// Sets whose keys start with a 32-bit id that few others share, such as a function's name. The
// first key with each id is found through an array, in which related keys lie side by side. That
// saves most misses of the cache in a large set. The other keys are hashed.
#pragma once

#include "base/index.h"

struct dense_index {
    index_array firsts; ///< By id: an item plus one, or 0.
    struct index others;
    size_t count; ///< Of the items that are in either.
};

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
/// Like a SET. Keys that are known to be distinct may be pushed on it.
#define DENSE_SET(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
        struct dense_index dense; \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define SCOPED_DENSE_SET(type) SCOPED(dense_set_free) DENSE_SET(type)

/// It does not see keys that were pushed since the last dense_set_intern().
#define dense_set_find(set, key) \
    dense_set_find_sized(&(set)->dense, (set)->items, 1 ? (key) : (set)->items, \
                         sizeof *(set)->items)

#define dense_set_intern(set, key, id) \
    ((*(id) = dense_set_find(set, key)) != NO_INDEX \
         ? NULL \
         : dense_set_append((set), (key), sizeof *(set)->items, (id)))

/// The item that the array has for an id, or NO_INDEX.
static inline uint32_t dense_index_first(const struct dense_index *dense, uint32_t id)
{
    return id < dense->firsts.count ? dense->firsts.items[id] - 1 : NO_INDEX;
}

static inline __attribute__((always_inline)) uint32_t
dense_set_find_sized(const struct dense_index *dense, const void *items, const void *key,
                     size_t size)
{
    uint32_t first = dense_index_first(dense, key_word(key, 0));
    if (first != NO_INDEX && keys_equal((const char *)items + first * size, key, size))
        return first;
    return set_find_sized(&dense->others, items, key, size);
}

MUST_USE quern_error *dense_set_append(void *set, const void *key, size_t size, uint32_t *id);
void dense_set_free(void *set);

#define dense_set_bytes(set) \
    (array_bytes(set) + array_bytes(&(set)->dense.firsts) + index_bytes(&(set)->dense.others))
