#include "base/index.h"

#include <stdlib.h>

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
    struct index bigger = {calloc(size, sizeof *bigger.slots), size - 1, index->count};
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
        return error_new("the profile has more than 2^31 distinct items of one kind");
    if (index->count >= index->mask / 8 * 5)
        TRY(index_reserve(index, index->count + 1));
    place(index, (struct index_slot){hash, (uint32_t)item + 1});
    index->count++;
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
