// Protocol buffers' wire format.
#pragma once

#include "io/output.h"

enum wire_type { WIRE_NUMBER = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 };
/// A field starts with a tag: its number, above its wire type.
enum { WIRE_TYPE_BITS = 3, WIRE_TYPE_MASK = 7 };

struct field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;
    struct span bytes;
};

static inline bool take_varint(struct span *rest, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < MIN(rest->size, 10); i++) {
        *value |= (uint64_t)(rest->data[i] & 0x7f) << 7 * i;
        if (!(rest->data[i] & 0x80)) {
            *rest = span_from(*rest, i + 1);
            return true;
        }
    }
    return false;
}

/// Leaves `rest` alone if no whole field starts there.
bool take_field(struct span *rest, struct field *field);

void put_varint(struct output *output, uint64_t value);
/// Writes nothing for 0, which is what an absent field means.
void put_number(struct output *output, unsigned number, uint64_t value);
void put_bytes(struct output *output, unsigned number, struct span bytes);
/// Writes what `message` has collected, and empties it.
void put_message(struct output *output, unsigned number, struct output *message);
