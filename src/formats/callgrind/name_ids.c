#include "formats/callgrind/name_ids.h"

enum { SMALL_IDS = 1 << 20 };

struct name name_ids_find_large(const struct name_ids *ids, enum id_space space, uint64_t id)
{
    struct sparse_id key = {id, space};
    uint32_t slot = set_find(&ids->large, &key);
    return slot == NO_INDEX ? (struct name){NO_INDEX, 0} : ids->large_names.items[slot];
}

quern_error *name_ids_define(struct name_ids *ids, enum id_space space, uint64_t id,
                             struct name name)
{
    if (id < SMALL_IDS) {
        TRY(array_reserve(&ids->small[space], id + 1));
        while (ids->small[space].count <= id)
            TRY(array_push(&ids->small[space], (struct name){NO_INDEX, 0}));
        ids->small[space].items[id] = name;
        return NULL;
    }
    struct sparse_id key = {id, space};
    uint32_t slot;
    TRY(set_intern(&ids->large, &key, &slot));
    TRY(array_resize(&ids->large_names, ids->large.count));
    ids->large_names.items[slot] = name;
    return NULL;
}

void name_ids_free(struct name_ids *ids)
{
    for (size_t space = 0; space < SPACE_COUNT; space++)
        array_free(&ids->small[space]);
    set_free(&ids->large);
    array_free(&ids->large_names);
}
