// A hash index over a dense array, and sets of fixed-size keys built on it.
#pragma once

#include "base/array.h"
#include "base/cache.h"

struct index_slot {
    uint32_t hash;
    uint32_t entry; ///< The item's index plus one; 0 in a free slot.
};

struct index {
    struct index_slot *slots;
    size_t mask, count;
};

/// A walk over the items that may equal a key.
struct probe {
    uint32_t hash;
    size_t at;
};

static inline struct probe index_probe(uint32_t hash)
{
    return (struct probe){hash, hash};
}

/// The next item with the probe's hash, or NO_INDEX.
static inline uint32_t index_next(const struct index *index, struct probe *probe)
{
    if (!index->slots)
        return NO_INDEX;
    for (;;) {
        struct index_slot slot = index->slots[probe->at++ & index->mask];
        if (!slot.entry || slot.hash == probe->hash)
            return slot.entry - 1;
    }
}

MUST_USE quern_error *index_insert(struct index *index, uint32_t hash, size_t item);
void index_free(struct index *index);

static inline size_t index_bytes(const struct index *index)
{
    return index->mask * sizeof *index->slots;
}

uint64_t hash_bytes(struct span bytes);

/// Keys are mostly written just before, a member at a time, and a wider load would wait for that.
static inline uint32_t key_word(const void *key, size_t at)
{
    uint32_t word;
    memcpy(&word, (const char *)key + at, sizeof word);
    __asm__("" : "+r"(word)); // Or the compiler joins the loads again.
    return word;
}

static inline bool keys_equal(const void *a, const void *b, size_t size)
{
    uint32_t differences = 0;
    for (size_t at = 0; at < size; at += 4)
        differences |= key_word(a, at) ^ key_word(b, at);
    return !differences;
}

/// For keys made of 32-bit words. The size is a constant at each use, so the loop unrolls.
static inline uint32_t hash_words(const void *key, size_t size)
{
    uint64_t hash = 0x243f6a8885a308d3;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word =
            key_word(key, at) | (at + 4 < size ? (uint64_t)key_word(key, at + 4) << 32 : 0);
        unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return (uint32_t)(hash ^ hash >> 32);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
/// An ARRAY of distinct keys in order of arrival. Keys are compared as bytes: no padding.
#define SET(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
        struct index index; \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define SCOPED_SET(type) SCOPED(set_free) SET(type)

/// The index of `*key`, or NO_INDEX. The conditional only checks the key's type.
#define set_find(set, key) \
    set_find_sized(&(set)->index, (set)->items, 1 ? (key) : (set)->items, sizeof *(set)->items)

/// Sets `*id` to the index of `*key`, which is added if it is new. Keys that are known to be
/// distinct may be pushed on a set without an index instead: the first call makes it.
#define set_intern(set, key, id) \
    ((*(id) = set_find(set, key)) != NO_INDEX \
         ? NULL \
         : set_append((set), (key), sizeof *(set)->items, (id)))

static inline __attribute__((always_inline)) uint32_t
set_find_sized(const struct index *index, const void *items, const void *key, size_t size)
{
    struct probe probe = index_probe(hash_words(key, size));
    for (;;) {
        uint32_t id = index_next(index, &probe);
        if (id == NO_INDEX || keys_equal((const char *)items + id * size, key, size))
            return id;
    }
}

/// A loop over many keys calls this for the one that comes so many turns later.
enum { PREFETCH_DISTANCE = 16 };
#define set_prefetch(set, key) \
    index_prefetch(&(set)->index, hash_words(1 ? (key) : (set)->items, sizeof *(set)->items))

static inline void index_prefetch(const struct index *index, uint32_t hash)
{
    if (index->slots)
        prefetch(&index->slots[hash & index->mask]);
}

MUST_USE quern_error *set_append(void *set, const void *key, size_t size, uint32_t *id);
void set_free(void *set);

/// Makes room for `count` keys in all, which saves rehashing on the way there.
#define set_reserve(set, count) \
    error_first(array_reserve(set, count), index_reserve(&(set)->index, count))
MUST_USE quern_error *index_reserve(struct index *index, size_t count);

#define set_bytes(set) (array_bytes(set) + index_bytes(&(set)->index))

/// Frees the index, until the next set_intern().
#define set_drop_index(set) index_free(&(set)->index)
