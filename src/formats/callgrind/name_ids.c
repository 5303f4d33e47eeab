#include "formats/callgrind/name_ids.h"

enum { FEW_IDS = 1 << 14, SMALL_IDS = 1 << 20 };

struct name name_ids_find_large(const struct name_ids *ids, enum id_space space, uint64_t id)
{
    struct sparse_id key = {id, space};
    uint32_t slot = set_find(&ids->large, &key);
    return slot == NO_INDEX ? (struct name){NO_INDEX, 0} : ids->large_names.items[slot];
}

static quern_error *put(index_array *values, size_t id, uint32_t value)
{
    // Valgrind's ids leap, and room that is not written to costs less than a copy.
    if (id >= values->capacity && id >= FEW_IDS)
        TRY(array_reserve(values, SMALL_IDS));
    if (id >= values->count)
        TRY(array_resize(values, id + 1));
    values->items[id] = value;
    return NULL;
}

quern_error *name_ids_define(struct name_ids *ids, enum id_space space, uint64_t id,
                             struct name name)
{
    if (id < SMALL_IDS) {
        if (name.definition || (space == SPACE_FUNCTION && id < ids->definitions.count))
            TRY(put(&ids->definitions, id, name.definition));
        return put(&ids->texts[space], id, name.text + 1);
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
        array_free(&ids->texts[space]);
    array_free(&ids->definitions);
    set_free(&ids->large);
    array_free(&ids->large_names);
}
