#include "base/pool.h"

static uint32_t find(const struct pool *pool, struct span text, uint32_t hash)
{
    struct probe probe = index_probe(hash);
    for (uint32_t entry; (entry = index_next(&pool->index, &probe)) != NO_INDEX;)
        if (span_equals(pool->entries.items[entry], text))
            return entry + 1;
    return NO_INDEX;
}

uint32_t pool_find(const struct pool *pool, struct span text)
{
    return text.size ? find(pool, text, (uint32_t)hash_bytes(text)) : 0;
}

static quern_error *intern(struct pool *pool, struct span text, uint32_t hash, uint32_t *id)
{
    *id = text.size ? find(pool, text, hash) : 0;
    if (*id != NO_INDEX)
        return NULL;
    struct span copy;
    TRY(arena_copy(&pool->bytes, text, &copy));
    TRY(array_push(&pool->entries, copy));
    pool->text_size += text.size;
    *id = (uint32_t)pool->entries.count;
    return index_insert(&pool->index, hash, pool->entries.count - 1);
}

quern_error *pool_intern(struct pool *pool, struct span text, uint32_t *id)
{
    return intern(pool, text, (uint32_t)hash_bytes(text), id);
}

static void prefetch(const struct pool *pool, const struct span *texts, size_t count,
                     uint32_t *hashes, uint32_t *guesses)
{
    for (size_t i = 0; i < count; i++)
        index_prefetch(&pool->index, hashes[i] = (uint32_t)hash_bytes(texts[i]));
    for (size_t i = 0; i < count; i++) {
        struct probe probe = index_probe(hashes[i]);
        if ((guesses[i] = index_next(&pool->index, &probe) + 1))
            __builtin_prefetch(&pool->entries.items[guesses[i] - 1]);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(pool_get(pool, guesses[i]).data);
}

void pool_prefetch(const struct pool *pool, const struct span *texts, size_t count,
                   uint32_t *guesses)
{
    prefetch(pool, texts, count, guesses, guesses);
}

quern_error *pool_intern_all(struct pool *pool, const struct span *texts, size_t count,
                             uint32_t *ids)
{
    size_t done = 0;
    for (; done < count && !pool_is_large(pool); done++)
        TRY(pool_intern(pool, texts[done], &ids[done]));
    while (done < count) {
        uint32_t hashes[POOL_BATCH];
        size_t size = MIN(count - done, POOL_BATCH);
        prefetch(pool, texts + done, size, hashes, ids + done);
        for (size_t i = 0; i < size; i++, done++)
            TRY(intern(pool, texts[done], hashes[i], &ids[done]));
    }
    return NULL;
}

void pool_free(struct pool *pool)
{
    arena_free(&pool->bytes);
    array_free(&pool->entries);
    index_free(&pool->index);
    pool->text_size = 0;
}

static int compare_ids(const void *a, const void *b, void *pool)
{
    return span_compare(pool_get(pool, *(const uint32_t *)a), pool_get(pool, *(const uint32_t *)b));
}

quern_error *pool_ranks(const struct pool *pool, struct arena *arena, uint32_t **ranks,
                        uint32_t **ids)
{
    size_t count = pool_count(pool);
    uint32_t *sorted;
    TRY(arena_new(arena, &sorted, count));
    TRY(arena_new(arena, ranks, count));
    for (uint32_t id = 0; id < count; id++)
        sorted[id] = id;
    sort_items(sorted, count, sizeof *sorted, compare_ids, pool);
    for (uint32_t rank = 0; rank < count; rank++)
        (*ranks)[sorted[rank]] = rank;
    if (ids)
        *ids = sorted;
    return NULL;
}
