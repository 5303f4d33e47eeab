// The names that ids such as "(7)" stand for.
#pragma once

#include "base/index.h"

enum id_space { SPACE_OBJECT, SPACE_FILE, SPACE_FUNCTION, SPACE_COUNT };

/// A name as an id gives it.
struct name {
    uint32_t text;       ///< NO_INDEX where an id has none.
    uint32_t definition; ///< Counts the definitions of function ids from 1, in quern's dialect.
};

struct sparse_id {
    uint64_t id, space;
};

/// Producers count their ids up from 0, so small ones index an array. The rest are hashed.
struct name_ids {
    index_array texts[SPACE_COUNT]; ///< Plus one.
    index_array definitions;        ///< Of functions, as far as any has one.
    SET(struct sparse_id) large;
    ARRAY(struct name) large_names;
};

struct name name_ids_find_large(const struct name_ids *ids, enum id_space space, uint64_t id);

static inline struct name name_ids_find(const struct name_ids *ids, enum id_space space,
                                        uint64_t id)
{
    if (id >= ids->texts[space].count)
        return name_ids_find_large(ids, space, id);
    bool is_defined = space == SPACE_FUNCTION && id < ids->definitions.count;
    return (struct name){ids->texts[space].items[id] - 1,
                         is_defined ? ids->definitions.items[id] : 0};
}

MUST_USE quern_error *name_ids_define(struct name_ids *ids, enum id_space space, uint64_t id,
                                      struct name name);
/// Forgets all ids, and may be used again.
void name_ids_free(struct name_ids *ids);
