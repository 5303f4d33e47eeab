// As much of Python's marshal encoding as pstats files use.
#pragma once

#include "formats/format.h"

enum { MARSHAL_GETS_SLOT = 0x80 };

enum marshal_type { MARSHAL_DICT, MARSHAL_TUPLE, MARSHAL_TEXT, MARSHAL_NUMBER, MARSHAL_CONSTANT };

struct marshal_value {
    uint64_t offset;
    double number;
    union {
        uint32_t text; ///< In the profile's strings.
        uint32_t made; ///< Of a tuple, for the caller; 0 at first.
    };
    uint32_t first, count; ///< In `members`. A dict's keys and values take turns.
    uint8_t type;          ///< An enum marshal_type.
    bool is_taken;         ///< For the caller.
};

/// The first value is the outermost. After damage it has the members that were whole.
struct marshal {
    ARRAY(struct marshal_value) values;
    index_array members, slots;
};

MUST_USE quern_error *marshal_read(struct marshal *marshal, const struct reading *reading);
void marshal_free(struct marshal *marshal);

static inline struct marshal_value *marshal_member(const struct marshal *marshal,
                                                   const struct marshal_value *value, size_t index)
{
    return &marshal->values.items[marshal->members.items[value->first + index]];
}
