// A value carries no size, so the only way past it is through all its fields, as the metadata
// declares them. Nested classes are walked with a stack of levels that has a fixed depth.
#include "formats/jfr/values.h"

enum { MAX_VALUE_DEPTH = 16 };

static inline bool is_flat(const struct jfr_field *field)
{
    return field->is_key || jfr_is_primitive(field->kind);
}

/// One element of a field that is flat.
static inline uint64_t take_flat(struct jfr_cursor *cursor, const struct jfr_field *field)
{
    if (field->is_key)
        return jfr_varint(cursor);
    switch (field->kind) {
    case JFR_INT:
        return (uint64_t)(int32_t)jfr_varint(cursor);
    case JFR_BYTE:
    case JFR_BOOLEAN:
        return jfr_byte(cursor);
    case JFR_FLOAT:
    case JFR_DOUBLE:
        jfr_skip(cursor, field->kind == JFR_FLOAT ? 4 : 8);
        return 0;
    case JFR_STRING:
        jfr_skip_string(cursor);
        return 0;
    default:
        return jfr_varint(cursor);
    }
}

/// Fields that are being skipped, and how many times they follow after this one.
struct level {
    const struct jfr_field *first, *next, *end;
    size_t repeats;
};

/// Values of no bytes are refused: nested, they would take time that no size limits.
static bool enter(const struct jfr_metadata *metadata, struct jfr_cursor *cursor, uint32_t type,
                  size_t count, struct level *level)
{
    if (type == NO_INDEX || !metadata->types.items[type].field_count)
        return jfr_fail(cursor, "a value in this record has a class that is unknown or empty");
    const struct jfr_type *found = &metadata->types.items[type];
    const struct jfr_field *first = &metadata->fields.items[found->first_field];
    *level = (struct level){first, first, first + found->field_count, count - 1};
    return true;
}

static void skip_fields(const struct jfr_metadata *metadata, struct jfr_cursor *cursor,
                        const struct jfr_field *first, size_t field_count)
{
    struct level levels[MAX_VALUE_DEPTH], *level = levels;
    *level = (struct level){first, first, first + field_count, 0};
    while (!cursor->problem) {
        if (level->next != level->end) {
            const struct jfr_field *field = level->next++;
            size_t count = field->is_array ? jfr_count(cursor) : 1;
            if (is_flat(field))
                while (count--)
                    take_flat(cursor, field);
            else if (count && level == &levels[MAX_VALUE_DEPTH - 1])
                jfr_fail(cursor, "a value in this record is nested too deeply, past 16 levels; "
                                 "drop its event type with 'jfr scrub'");
            else if (count && enter(metadata, cursor, field->type, count, level + 1))
                level++;
        } else if (level->repeats) {
            level->repeats--;
            level->next = level->first;
        } else if (level == levels) {
            return;
        } else {
            level--;
        }
    }
}

void jfr_skip_value(const struct jfr_metadata *metadata, struct jfr_cursor *cursor, uint32_t type)
{
    const struct jfr_type *found = &metadata->types.items[type];
    if (jfr_is_primitive(found->kind))
        take_flat(cursor, &(struct jfr_field){.kind = found->kind});
    else if (found->field_count)
        skip_fields(metadata, cursor, &metadata->fields.items[found->first_field],
                    found->field_count);
}

void jfr_take_object(const struct jfr_metadata *metadata, struct jfr_cursor *cursor, uint32_t type,
                     struct jfr_object *object)
{
    const struct jfr_type *found = object->type = &metadata->types.items[type];
    for (uint32_t i = 0; i < found->field_count; i++) {
        const struct jfr_field *field = &metadata->fields.items[found->first_field + i];
        uint64_t number = 0;
        object->at[field->role] = cursor->at;
        if (is_flat(field) && !field->is_array)
            number = take_flat(cursor, field);
        else
            skip_fields(metadata, cursor, field, 1);
        object->numbers[field->role] = number;
    }
}
