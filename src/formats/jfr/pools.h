// A chunk's constant pools. An entry is decoded when it is first needed.
#pragma once

#include "formats/format.h"
#include "formats/jfr/values.h"

struct jfr_key {
    uint64_t key, type;
};

struct jfr_entry {
    const char *at;
    uint32_t text;    ///< In `texts`, or NO_INDEX before it is decoded.
    uint32_t made[2]; ///< What it became in the profile, or NO_INDEX. A method can be two things.
    /// Of a method: what its last frame became, plus one, and that frame's type and line.
    uint32_t location, type, line;
};

struct jfr_pools {
    const struct reading *reading;
    struct span chunk;
    struct jfr_decoder *decoder;
    struct jfr_metadata metadata;
    DENSE_SET(struct jfr_key) keys; ///< One per entry.
    ARRAY(struct jfr_entry) entries;
    struct pool texts;
};

MUST_USE quern_error *jfr_read_checkpoint(struct jfr_pools *pools, struct jfr_cursor payload);
void jfr_pools_free(struct jfr_pools *pools);

/// The entry of that kind to which a field refers, or NO_INDEX for null.
static inline uint32_t jfr_follow(const struct jfr_pools *pools, const struct jfr_object *object,
                                  enum jfr_role role, enum jfr_kind kind)
{
    const struct jfr_field *field = object->type->by_role[role];
    if (!field || !field->is_key || field->is_array || field->kind != kind)
        return NO_INDEX;
    struct jfr_key key = {object->numbers[role], field->type};
    return dense_set_find(&pools->keys, &key);
}

/// For a place that a checkpoint has shown to be sound.
static inline struct jfr_cursor jfr_cursor_at(const struct jfr_pools *pools, const char *at)
{
    return (struct jfr_cursor){at, span_end(pools->chunk), NULL};
}

void jfr_open_entry(const struct jfr_pools *pools, uint32_t entry, struct jfr_object *object);

/// A field that is a string or a symbol. Null is empty. The text lasts as long as the pools.
MUST_USE quern_error *jfr_field_text(struct jfr_pools *pools, const struct jfr_object *object,
                                     enum jfr_role role, struct span *text);
/// The name of a class or a thread state, or the description of a frame type. NO_INDEX has none.
MUST_USE quern_error *jfr_entry_name(struct jfr_pools *pools, uint32_t entry, struct span *name);
/// Whether an entry of that kind has that name.
MUST_USE quern_error *jfr_pools_have(struct jfr_pools *pools, enum jfr_kind kind, const char *name,
                                     bool *found);
