// Distinct byte strings, numbered in order of arrival. Id 0 is the empty string.
#pragma once

#include "base/arena.h"
#include "base/index.h"

struct pool {
    struct arena bytes;
    ARRAY(struct span) entries; ///< Entry i has id i + 1.
    struct index index;
    size_t text_size; ///< Of all entries together.
};

MUST_USE quern_error *pool_intern(struct pool *pool, struct span text, uint32_t *id);
/// Faster in a large pool, since the lookups overlap.
MUST_USE quern_error *pool_intern_all(struct pool *pool, const struct span *texts, size_t count,
                                      uint32_t *ids);
/// NO_INDEX if `text` was never interned.
uint32_t pool_find(const struct pool *pool, struct span text);

/// These take a hash that was computed earlier, perhaps on another thread.
static inline uint32_t pool_hash(struct span text)
{
    return (uint32_t)hash_bytes(text);
}
MUST_USE quern_error *pool_intern_hashed(struct pool *pool, struct span text, uint32_t hash,
                                         uint32_t *id);
uint32_t pool_find_hashed(const struct pool *pool, struct span text, uint32_t hash);
/// Adds a new text without a copy. It belongs to another pool, which outlives this one.
MUST_USE quern_error *pool_add_borrowed(struct pool *pool, struct span text, uint32_t hash,
                                        uint32_t *id);
/// The id that most likely has this hash, or 0. Its entry is fetched into the cache.
static inline uint32_t pool_guess(const struct pool *pool, uint32_t hash)
{
    uint32_t id = index_next(&pool->index, &(struct probe){hash, hash}) + 1;
    if (id)
        prefetch(&pool->entries.items[id - 1]);
    return id;
}

/// Fetches into the cache what the lookups of up to POOL_BATCH texts will need, all at once.
/// `guesses` gets for each the id that it most likely has, or 0.
enum { POOL_BATCH = 32 };
void pool_prefetch(const struct pool *pool, const struct span *texts, size_t count,
                   uint32_t *guesses);
/// A smaller pool stays in the cache.
static inline bool pool_is_large(const struct pool *pool)
{
    return pool->entries.count > 1 << 15;
}
void pool_free(struct pool *pool);

/// The bytes never move, are aligned for any type, and are followed by a NUL.
static inline struct span pool_get(const struct pool *pool, uint32_t id)
{
    return id ? pool->entries.items[id - 1] : SPAN("");
}

/// One more than the highest id.
static inline size_t pool_count(const struct pool *pool)
{
    return pool->entries.count + 1;
}

/// About what it takes in memory.
static inline size_t pool_bytes(const struct pool *pool)
{
    return pool->text_size + array_bytes(&pool->entries) + index_bytes(&pool->index);
}

/// For each id, its place in bytewise order. `*ids` is the inverse; it may be NULL.
MUST_USE quern_error *pool_ranks(const struct pool *pool, struct arena *arena, uint32_t **ranks,
                                 uint32_t **ids);
