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
    ARRAY(struct name) small[SPACE_COUNT];
    SET(struct sparse_id) large;
    ARRAY(struct name) large_names;
};

struct name name_ids_find_large(const struct name_ids *ids, enum id_space space, uint64_t id);

static inline struct name name_ids_find(const struct name_ids *ids, enum id_space space,
                                        uint64_t id)
{
    return id < ids->small[space].count ? ids->small[space].items[id]
                                        : name_ids_find_large(ids, space, id);
}

MUST_USE quern_error *name_ids_define(struct name_ids *ids, enum id_space space, uint64_t id,
                                      struct name name);
/// Forgets all ids, and may be used again.
void name_ids_free(struct name_ids *ids);
