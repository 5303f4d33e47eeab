#include "base/dense_set.h"

typedef DENSE_SET(char) any_set;

/// The array grows with the set, so that a huge id takes no memory.
enum { IDS_PER_ITEM = 8, SPARE_IDS = 1024, GROWTH_STEP = 64 };

static struct dense_index *index_of(void *set)
{
    return (struct dense_index *)((char *)set + offsetof(any_set, dense));
}

/// `key` is that of the first item that the index lacks.
static quern_error *add_to_index(struct dense_index *dense, const void *key, size_t size)
{
    size_t id = key_word(key, 0), item = dense->count;
    if (id >= dense->firsts.count && id < item * IDS_PER_ITEM + SPARE_IDS)
        TRY(array_resize(&dense->firsts, id + GROWTH_STEP));
    if (id < dense->firsts.count && !dense->firsts.items[id] && item < INT32_MAX)
        dense->firsts.items[id] = (uint32_t)item + 1;
    else
        TRY(index_insert(&dense->others, hash_words(key, size), item));
    dense->count++;
    return NULL;
}

quern_error *dense_set_append(void *set, const void *key, size_t size, uint32_t *id)
{
    struct dense_index *dense = index_of(set);
    byte_array keys;
    memcpy(&keys, set, sizeof keys);
    if (dense->count < keys.count) {
        while (dense->count < keys.count)
            TRY(add_to_index(dense, keys.items + dense->count * size, size));
        if ((*id = dense_set_find_sized(dense, keys.items, key, size)) != NO_INDEX)
            return NULL;
    }
    *id = (uint32_t)keys.count;
    TRY(array_append_sized(set, key, 1, size));
    return add_to_index(dense, key, size);
}

void dense_set_free(void *set)
{
    struct dense_index *dense = index_of(set);
    array_free(&dense->firsts);
    index_free(&dense->others);
    dense->count = 0;
    array_free(set);
}
