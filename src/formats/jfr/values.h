// Values, laid out as the metadata says.
#pragma once

#include "formats/jfr/metadata.h"

/// The fields of one value, by role. Only the roles that its type has are set.
struct jfr_object {
    const struct jfr_type *type;
    const char *at[JFR_ROLES];
    uint64_t numbers[JFR_ROLES]; ///< Integers and keys; 0 for anything else.
};

void jfr_skip_value(const struct jfr_metadata *metadata, struct jfr_cursor *cursor, uint32_t type);
void jfr_take_object(const struct jfr_metadata *metadata, struct jfr_cursor *cursor, uint32_t type,
                     struct jfr_object *object);

/// 0 if there is no such field.
static inline int64_t jfr_number(const struct jfr_object *object, enum jfr_role role)
{
    const struct jfr_field *field = object->type->by_role[role];
    return field && !field->is_key ? (int64_t)object->numbers[role] : 0;
}
