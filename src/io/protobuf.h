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
    if (rest->size && !(rest->data[0] & 0x80)) {
        *value = (uint64_t)rest->data[0];
        *rest = (struct span){rest->data + 1, rest->size - 1};
        return true;
    }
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
static inline bool take_field(struct span *rest, struct field *field)
{
    struct span after = *rest;
    uint64_t tag;
    if (!take_varint(&after, &tag) || tag < 8)
        return false;
    *field = (struct field){tag >> WIRE_TYPE_BITS, (enum wire_type)(tag & WIRE_TYPE_MASK)};
    if (field->type == WIRE_64_BITS || field->type == WIRE_32_BITS)
        field->value = field->type == WIRE_64_BITS ? 8 : 4;
    else if ((field->type != WIRE_NUMBER && field->type != WIRE_BYTES) ||
             !take_varint(&after, &field->value))
        return false;
    size_t size = field->type == WIRE_NUMBER ? 0 : field->value;
    if (size > after.size)
        return false;
    field->bytes = span_first(after, size);
    *rest = span_from(after, size);
    return true;
}

/// The first one of that number in a message.
static inline bool find_field(struct span message, uint64_t number, struct field *field)
{
    while (take_field(&message, field))
        if (field->number == number)
            return true;
    return false;
}

void put_varint(struct output *output, uint64_t value);
/// Writes nothing for 0, which is what an absent field means.
void put_number(struct output *output, unsigned number, uint64_t value);
void put_bytes(struct output *output, unsigned number, struct span bytes);
/// Writes what `message` has collected, and empties it.
void put_message(struct output *output, unsigned number, struct output *message);
