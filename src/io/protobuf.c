#include "io/protobuf.h"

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
