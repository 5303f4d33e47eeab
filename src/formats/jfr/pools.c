#include "formats/jfr/pools.h"

static enum jfr_kind kind_of(const struct jfr_pools *pools, uint32_t entry)
{
    return pools->metadata.types.items[pools->keys.items[entry].type].kind;
}

/// A key that is defined again keeps its first value.
static quern_error *add_entry(struct jfr_pools *pools, struct jfr_key key, const char *at)
{
    uint32_t entry;
    TRY(dense_set_intern(&pools->keys, &key, &entry));
    if (entry < pools->entries.count)
        return NULL;
    return array_push(&pools->entries, (struct jfr_entry){at, NO_INDEX, {NO_INDEX, NO_INDEX}});
}

static quern_error *read_pool(struct jfr_pools *pools, struct jfr_cursor *cursor)
{
    uint64_t id = jfr_varint(cursor);
    size_t count = jfr_count(cursor);
    TRY(jfr_check(cursor));
    uint32_t type = set_find(&pools->metadata.ids, &id);
    if (type == NO_INDEX)
        return error_damage("a pool in this record has a class that the metadata lacks");
    enum jfr_kind kind = pools->metadata.types.items[type].kind;
    while (count--) {
        struct jfr_key key = {jfr_varint(cursor), type};
        const char *at = cursor->at;
        jfr_skip_value(&pools->metadata, cursor, type);
        TRY(jfr_check(cursor));
        if (kind >= JFR_STRING && kind <= JFR_THREAD)
            TRY(add_entry(pools, key, at));
    }
    return NULL;
}

quern_error *jfr_read_checkpoint(struct jfr_pools *pools, struct jfr_cursor payload)
{
    for (int i = 0; i < 3; i++) // Its start, duration and delta.
        jfr_varint(&payload);
    jfr_byte(&payload);
    for (size_t count = jfr_count(&payload); count; count--)
        TRY(read_pool(pools, &payload));
    return jfr_check(&payload);
}

void jfr_pools_free(struct jfr_pools *pools)
{
    jfr_metadata_free(&pools->metadata);
    dense_set_free(&pools->keys);
    array_free(&pools->entries);
    pool_free(&pools->texts);
}

void jfr_open_entry(const struct jfr_pools *pools, uint32_t entry, struct jfr_object *object)
{
    struct jfr_cursor cursor = jfr_cursor_at(pools, pools->entries.items[entry].at);
    jfr_take_object(&pools->metadata, &cursor, (uint32_t)pools->keys.items[entry].type, object);
}

static quern_error *pooled_string(struct jfr_pools *pools, struct jfr_key key, uint32_t *id)
{
    uint32_t index = dense_set_find(&pools->keys, &key);
    if (index == NO_INDEX)
        return NULL;
    struct jfr_entry *entry = &pools->entries.items[index];
    struct jfr_cursor cursor = jfr_cursor_at(pools, entry->at);
    if (entry->text == NO_INDEX)
        TRY(jfr_take_string(pools->decoder, &cursor, &pools->texts, &entry->text));
    *id = entry->text;
    return NULL;
}

static quern_error *string_field(struct jfr_pools *pools, const struct jfr_object *object,
                                 enum jfr_role role, uint32_t *id)
{
    const struct jfr_field *field = object->type->by_role[role];
    *id = 0;
    if (!field || field->kind != JFR_STRING || field->is_array)
        return NULL;
    struct jfr_cursor cursor = jfr_cursor_at(pools, object->at[role]);
    if (!field->is_key && *cursor.at != JFR_POOLED)
        return jfr_take_string(pools->decoder, &cursor, &pools->texts, id);
    jfr_skip(&cursor, !field->is_key);
    return pooled_string(pools, (struct jfr_key){jfr_varint(&cursor), field->type}, id);
}

static quern_error *text_field(struct jfr_pools *pools, const struct jfr_object *object,
                               enum jfr_role role, uint32_t *id)
{
    uint32_t index = jfr_follow(pools, object, role, JFR_SYMBOL);
    if (index == NO_INDEX)
        return string_field(pools, object, role, id);
    struct jfr_entry *entry = &pools->entries.items[index];
    if (entry->text == NO_INDEX) {
        struct jfr_object symbol;
        jfr_open_entry(pools, index, &symbol);
        TRY(string_field(pools, &symbol, ROLE_STRING, &entry->text));
    }
    *id = entry->text;
    return NULL;
}

quern_error *jfr_field_text(struct jfr_pools *pools, const struct jfr_object *object,
                            enum jfr_role role, struct span *text)
{
    uint32_t id;
    TRY(text_field(pools, object, role, &id));
    *text = pool_get(&pools->texts, id);
    return NULL;
}

quern_error *jfr_entry_name(struct jfr_pools *pools, uint32_t entry, struct span *name)
{
    *name = SPAN("");
    if (entry == NO_INDEX)
        return NULL;
    uint32_t *text = &pools->entries.items[entry].text;
    if (*text == NO_INDEX) {
        struct jfr_object object;
        jfr_open_entry(pools, entry, &object);
        TRY(text_field(pools, &object,
                       object.type->kind == JFR_FRAME_TYPE ? ROLE_DESCRIPTION : ROLE_NAME, text));
    }
    *name = pool_get(&pools->texts, *text);
    return NULL;
}

quern_error *jfr_pools_have(struct jfr_pools *pools, enum jfr_kind kind, const char *name,
                            bool *found)
{
    *found = false;
    for (uint32_t entry = 0; entry < pools->entries.count && !*found; entry++) {
        if (kind_of(pools, entry) != kind)
            continue;
        struct span text;
        TRY(jfr_entry_name(pools, entry, &text));
        *found = span_is(text, name);
    }
    return NULL;
}
