#include "base/pool.h"

uint32_t pool_find_hashed(const struct pool *pool, struct span text, uint32_t hash)
{
    if (!text.size)
        return 0;
    struct probe probe = index_probe(hash);
    for (uint32_t entry; (entry = index_next(&pool->index, &probe)) != NO_INDEX;)
        if (span_equals(pool->entries.items[entry], text))
            return entry + 1;
    return NO_INDEX;
}

uint32_t pool_find(const struct pool *pool, struct span text)
{
    return pool_find_hashed(pool, text, pool_hash(text));
}

quern_error *pool_add_borrowed(struct pool *pool, struct span text, uint32_t hash, uint32_t *id)
{
    TRY(array_push(&pool->entries, text));
    pool->text_size += text.size;
    *id = (uint32_t)pool->entries.count;
    return index_insert(&pool->index, hash, pool->entries.count - 1);
}

quern_error *pool_intern_hashed(struct pool *pool, struct span text, uint32_t hash, uint32_t *id)
{
    *id = pool_find_hashed(pool, text, hash);
    if (*id != NO_INDEX)
        return NULL;
    struct span copy;
    TRY(arena_copy(&pool->bytes, text, &copy));
    return pool_add_borrowed(pool, copy, hash, id);
}

quern_error *pool_intern(struct pool *pool, struct span text, uint32_t *id)
{
    return pool_intern_hashed(pool, text, pool_hash(text), id);
}

static void fetch_texts(const struct pool *pool, const struct span *texts, size_t count,
                        uint32_t *hashes, uint32_t *guesses)
{
    for (size_t i = 0; i < count; i++)
        index_prefetch(&pool->index, hashes[i] = pool_hash(texts[i]));
    for (size_t i = 0; i < count; i++)
        guesses[i] = pool_guess(pool, hashes[i]);
    for (size_t i = 0; i < count; i++)
        prefetch(pool_get(pool, guesses[i]).data);
}

void pool_prefetch(const struct pool *pool, const struct span *texts, size_t count,
                   uint32_t *guesses)
{
    fetch_texts(pool, texts, count, guesses, guesses);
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
        fetch_texts(pool, texts + done, size, hashes, ids + done);
        for (size_t i = 0; i < size; i++, done++)
            TRY(pool_intern_hashed(pool, texts[done], hashes[i], &ids[done]));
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
