// The index is a table with linear probing, at most five eighths full. A slot holds an item's hash
// and its number plus one, so 0 is free, and growing never looks at the items. A set that has items
// but no index builds one, in a single pass, when it is next added to.
#include "base/index.h"

#include <stdlib.h>

#include "base/pages.h"

#define XXH_INLINE_ALL
#ifndef __clang_analyzer__ // The analyzer would report on xxHash's own code.
#include <xxhash.h>
#else
uint64_t XXH3_64bits(const void *data, size_t size);
#endif

typedef SET(char) any_set;

uint64_t hash_bytes(struct span bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

static void place(struct index *index, struct index_slot slot)
{
    size_t at = slot.hash;
    while (index->slots[at & index->mask].entry)
        at++;
    index->slots[at & index->mask] = slot;
}

quern_error *index_reserve(struct index *index, size_t count)
{
    size_t old_size = index->slots ? index->mask + 1 : 0, size = MAX(old_size, 64);
    // Small tables grow faster: rehashing them costs more than their spare slots.
    while (count > (size - 1) / 8 * 5)
        size *= size < 1 << 16 ? 4 : 2;
    if (size == old_size)
        return NULL;
    struct index bigger = *index;
    bigger.slots = allocate_table(size, sizeof *bigger.slots);
    bigger.mask = size - 1;
    if (!bigger.slots)
        return error_no_memory();
    for (size_t i = 0; i < old_size; i++)
        if (index->slots[i].entry)
            place(&bigger, index->slots[i]);
    free(index->slots);
    *index = bigger;
    return NULL;
}

quern_error *index_insert(struct index *index, uint32_t hash, size_t item)
{
    if (item >= INT32_MAX)
        return error_new("the profile has more than 2^31 distinct items of one kind; read a part "
                         "of it at a time");
    if (index->count >= index->mask / 8 * 5)
        TRY(index_reserve(index, index->count + 1));
    place(index, (struct index_slot){hash, (uint32_t)item + 1});
    index->count++;
    return NULL;
}

static quern_error *index_fill(struct index *index, const void *keys, size_t count, size_t size)
{
    enum { BATCH = 32 };
    TRY(index_reserve(index, count));
    for (size_t first = 0; first < count; first += BATCH) {
        uint32_t hashes[BATCH];
        size_t batch = MIN(count - first, BATCH);
        for (size_t i = 0; i < batch; i++) {
            const char *key = (const char *)keys + (first + i) * size;
            hashes[i] = size == 8 ? hash_words(key, 8) : hash_words(key, size);
            prefetch(&index->slots[hashes[i] & index->mask]);
        }
        for (size_t i = 0; i < batch; i++)
            place(index, (struct index_slot){hashes[i], (uint32_t)(first + i) + 1});
    }
    index->count = count;
    return NULL;
}

void index_free(struct index *index)
{
    free(index->slots);
    *index = (struct index){0};
}

quern_error *set_append(void *set, const void *key, size_t size, uint32_t *id)
{
    any_set any;
    memcpy(&any, set, sizeof any);
    if (any.count && !any.index.slots) {
        TRY(index_fill(&any.index, any.items, any.count, size));
        memcpy(set, &any, sizeof any);
        if ((*id = set_find_sized(&any.index, any.items, key, size)) != NO_INDEX)
            return NULL;
    }
    quern_error *error = any.count < any.capacity || array_grow(&any, any.count + 1, size)
                             ? index_insert(&any.index, hash_words(key, size), any.count)
                             : error_no_memory();
    if (!error) {
        memcpy(any.items + any.count * size, key, size);
        *id = (uint32_t)any.count++;
    }
    memcpy(set, &any, sizeof any);
    return error;
}

void set_free(void *set)
{
    index_free((struct index *)((char *)set + offsetof(any_set, index)));
    array_free(set);
}
