#include "formats/pstats/marshal.h"

#include <math.h>

#include "base/bytes.h"
#include "model/builder.h"

/// The dict, an entry, its callers, and one of those.
enum { DEEPEST = 4 };

struct container {
    uint32_t value;
    uint64_t wanted; ///< Members. A dict has no count.
    index_array members;
};

struct decoder {
    struct marshal *marshal;
    const struct reading *reading;
    struct container open[DEEPEST];
    size_t depth;
};

static void decoder_free(struct decoder *decoder)
{
    for (size_t i = 0; i < DEEPEST; i++)
        array_free(&decoder->open[i].members);
}

/// The bytes are valid until the next call.
static quern_error *take(struct decoder *decoder, size_t size, const char **bytes)
{
    struct input *input = decoder->reading->input;
    struct span ahead = input_peek(input, size);
    *bytes = ahead.data;
    if (ahead.size < size)
        return input_error_at_byte(input, input->offset + ahead.size,
                                   error_damage("the file ends early"));
    input_skip(input, size);
    return NULL;
}

static quern_error *take_count(struct decoder *decoder, bool is_short, uint32_t *count)
{
    const char *bytes;
    TRY(take(decoder, is_short ? 1 : 4, &bytes));
    *count = is_short ? (unsigned char)*bytes : load_u32(bytes);
    return NULL;
}

static quern_error *take_text(struct decoder *decoder, bool is_short, struct marshal_value *value)
{
    uint32_t size;
    const char *bytes;
    value->type = MARSHAL_TEXT;
    TRY(take_count(decoder, is_short, &size));
    if (size > MAX_RECORD_SIZE)
        return error_damage("a name is longer than %d MiB", MAX_RECORD_SIZE >> 20);
    TRY(take(decoder, size, &bytes));
    return build_text(decoder->reading->profile, (struct span){bytes, size}, &value->text);
}

static quern_error *take_long(struct decoder *decoder, struct marshal_value *value)
{
    enum { DIGIT_BITS = 15, MOST_DIGITS = 8 };
    uint32_t count;
    const char *digits;
    TRY(take_count(decoder, false, &count));
    size_t size = magnitude((int32_t)count);
    if (size > MOST_DIGITS)
        return error_damage("a number is too large");
    TRY(take(decoder, 2 * size, &digits));
    while (size--)
        value->number = ldexp(value->number, DIGIT_BITS) + load_u16(digits + 2 * size);
    value->number *= (int32_t)count < 0 ? -1 : 1;
    return NULL;
}

static quern_error *take_number(struct decoder *decoder, char code, struct marshal_value *value)
{
    const char *bytes;
    value->type = MARSHAL_NUMBER;
    if (code == 'l')
        return take_long(decoder, value);
    TRY(take(decoder, code == 'i' ? 4 : 8, &bytes));
    if (code == 'i')
        value->number = (int32_t)load_u32(bytes);
    else
        memcpy(&value->number, &(uint64_t){load_u64(bytes)}, sizeof value->number);
    return isfinite(value->number) ? NULL : error_damage("a time is not finite");
}

static quern_error *open_container(struct decoder *decoder, char code, struct marshal_value *value)
{
    uint32_t count = 0;
    if (decoder->depth == DEEPEST)
        return error_damage("values nest deeper than in any profile");
    value->type = code == '{' ? MARSHAL_DICT : MARSHAL_TUPLE;
    if (code != '{')
        TRY(take_count(decoder, code == ')', &count));
    struct container *container = &decoder->open[decoder->depth++];
    container->value = (uint32_t)decoder->marshal->values.count - 1;
    container->wanted = code == '{' ? UINT64_MAX : count;
    container->members.count = 0;
    return NULL;
}

static quern_error *take_content(struct decoder *decoder, char code, struct marshal_value *value)
{
    if (span_find(SPAN("{()"), code))
        return open_container(decoder, code, value);
    if (span_find(SPAN("zZaAuts"), code))
        return take_text(decoder, code == 'z' || code == 'Z', value);
    if (span_find(SPAN("igl"), code))
        return take_number(decoder, code, value);
    if (code == 'c')
        return error_new("it holds a code object, as 'python -m profile' writes; record with "
                         "'python -m cProfile' instead");
    value->type = MARSHAL_CONSTANT;
    return span_find(SPAN("NTF"), code) ? NULL
                                        : error_damage("no profile has a value of type %#x", code);
}

static quern_error *add_member(struct decoder *decoder, uint32_t value)
{
    return decoder->depth ? array_push(&decoder->open[decoder->depth - 1].members, value) : NULL;
}

static quern_error *close_container(struct decoder *decoder)
{
    struct marshal *marshal = decoder->marshal;
    struct container *container = &decoder->open[--decoder->depth];
    struct marshal_value *value = &marshal->values.items[container->value];
    value->first = (uint32_t)marshal->members.count;
    TRY(array_append(&marshal->members, &container->members));
    value->count = (uint32_t)container->members.count;
    return add_member(decoder, container->value);
}

static bool is_open(const struct decoder *decoder, uint32_t value)
{
    for (size_t i = 0; i < decoder->depth; i++)
        if (decoder->open[i].value == value)
            return true;
    return false;
}

static quern_error *take_reference(struct decoder *decoder)
{
    const struct marshal *marshal = decoder->marshal;
    uint32_t slot;
    TRY(take_count(decoder, false, &slot));
    return slot < marshal->slots.count && !is_open(decoder, marshal->slots.items[slot])
               ? add_member(decoder, marshal->slots.items[slot])
               : error_damage("this refers to no earlier value");
}

static bool awaits_key(const struct decoder *decoder)
{
    const struct container *last = decoder->depth ? &decoder->open[decoder->depth - 1] : NULL;
    return last && last->wanted == UINT64_MAX && last->members.count % 2 == 0;
}

static quern_error *take_value(struct decoder *decoder, uint64_t offset)
{
    struct marshal *marshal = decoder->marshal;
    uint32_t byte, id = (uint32_t)marshal->values.count;
    TRY(take_count(decoder, true, &byte));
    char code = (char)(byte & ~(uint32_t)MARSHAL_GETS_SLOT);
    if (code == '0' && awaits_key(decoder))
        return close_container(decoder);
    if (code == 'r')
        return take_reference(decoder);
    TRY(array_push(&marshal->values, (struct marshal_value){offset}));
    if (byte & MARSHAL_GETS_SLOT)
        TRY(array_push(&marshal->slots, id));
    TRY(take_content(decoder, code, &array_last(&marshal->values)));
    return is_open(decoder, id) ? NULL : add_member(decoder, id);
}

static quern_error *take_all(struct decoder *decoder)
{
    struct input *input = decoder->reading->input;
    do {
        uint64_t offset = input->offset;
        TRY(input_error_at_byte(input, offset, take_value(decoder, offset)));
        while (decoder->depth && decoder->open[decoder->depth - 1].members.count ==
                                     decoder->open[decoder->depth - 1].wanted)
            TRY(close_container(decoder));
        // The bytes that were read stand in for the lists of members, which are smaller.
        TRY(reading_check_held(decoder->reading,
                               array_bytes(&decoder->marshal->values) + input->offset));
    } while (decoder->depth);
    return input_peek(input, 1).size
               ? input_error_at_byte(input, input->offset,
                                     error_damage("bytes follow the end of the profile"))
               : NULL;
}

quern_error *marshal_read(struct marshal *marshal, const struct reading *reading)
{
    SCOPED(decoder_free) struct decoder decoder = {marshal, reading};
    quern_error *error = take_all(&decoder);
    if (!decoder.depth)
        return error;
    decoder.depth = 1;
    return error_first(close_container(&decoder), error);
}

void marshal_free(struct marshal *marshal)
{
    array_free(&marshal->values);
    array_free(&marshal->members);
    array_free(&marshal->slots);
}
