#include "io/protobuf.h"

bool take_field(struct span *rest, struct field *field)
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

void put_varint(struct output *output, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        output_char(output, (char)(value | 0x80));
    output_char(output, (char)value);
}

void put_number(struct output *output, unsigned number, uint64_t value)
{
    if (value) {
        put_varint(output, number << WIRE_TYPE_BITS | WIRE_NUMBER);
        put_varint(output, value);
    }
}

void put_bytes(struct output *output, unsigned number, struct span bytes)
{
    put_varint(output, number << WIRE_TYPE_BITS | WIRE_BYTES);
    put_varint(output, bytes.size);
    output_span(output, bytes);
}

void put_message(struct output *output, unsigned number, struct output *message)
{
    put_bytes(output, number, bytes_span(&message->buffer));
    output->fault = error_first(output->fault, output_take_fault(message));
    message->buffer.count = 0;
}
