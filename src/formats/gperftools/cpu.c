// The file is words of 8 bytes or of 4, and then the text of the memory map:
//
//     0 3 0 PERIOD 0      COUNT DEPTH ADDRESS...      0 1 0
//     the header          each record                 the trailer
#include "base/bytes.h"
#include "formats/gperftools/gperftools.h"
#include "formats/memory/dump.h"
#include "model/events.h"

enum { HEADER_SIZE_AT = 1, VERSION_AT, PERIOD_AT, PADDING_AT, HEADER_WORDS };
enum { HEADER_SIZE = 3, DEEPEST = 1 << 20, NANOSECONDS_PER_MICROSECOND = 1000 };

static uint64_t word_at(struct span bytes, size_t size, size_t index)
{
    return size == 8 ? load_u64(bytes.data + index * size) : load_u32(bytes.data + index * size);
}

/// 0 if the input is no such profile.
static size_t word_size(struct input *input)
{
    struct span start = input_peek(input, HEADER_WORDS * sizeof(uint64_t));
    for (size_t size = 8; size >= 4; size /= 2)
        if (start.size >= HEADER_WORDS * size && !word_at(start, size, 0) &&
            word_at(start, size, HEADER_SIZE_AT) == HEADER_SIZE &&
            !word_at(start, size, VERSION_AT) && !word_at(start, size, PADDING_AT))
            return size;
    return 0;
}

bool gperftools_cpu_detect(struct input *input)
{
    return word_size(input);
}

static quern_error *peek_words(struct input *input, size_t size, struct span *bytes)
{
    *bytes = input_peek(input, size);
    return bytes->size < size ? error_damage("the file ends before its trailer") : NULL;
}

static quern_error *read_record(struct address_dump *dump, size_t size, bool *is_trailer)
{
    struct input *input = dump->lines.input;
    struct span bytes;
    TRY(peek_words(input, 2 * size, &bytes));
    uint64_t count = word_at(bytes, size, 0), depth = word_at(bytes, size, 1);
    if (!depth || depth > DEEPEST || count > INT64_MAX)
        return error_damage("no record has this count and depth");
    TRY(peek_words(input, (2 + depth) * size, &bytes));
    input_skip(input, (2 + depth) * size);
    uint64_t innermost = word_at(bytes, size, 2);
    *is_trailer = !count && depth == 1 && !innermost;
    dump->stack.count = 0;
    TRY(array_push(&dump->stack, innermost));
    // The others are return addresses. Some unwinders give the interrupted one again.
    for (size_t i = 1; i < depth; i++)
        if (i > 1 || word_at(bytes, size, 2 + i) != innermost)
            TRY(array_push(&dump->stack, word_at(bytes, size, 2 + i) - 1));
    return count ? dump_add(dump, (int64_t[DUMP_COSTS]){(int64_t)count}) : NULL;
}

static quern_error *read_records(struct address_dump *dump, size_t size)
{
    struct input *input = dump->lines.input;
    for (bool is_trailer = false; !is_trailer;) {
        uint64_t offset = input->offset;
        TRY(input_error_at_byte(input, offset, read_record(dump, size, &is_trailer)));
    }
    quern_error *error = dump_read_map(dump);
    return input_error_at_byte(input, input->offset, error);
}

static quern_error *add_events(quern_profile *profile, int64_t period)
{
    uint32_t samples, cpu;
    profile->shape = SHAPE_STACKS;
    TRY(event_intern(profile, SPAN("samples"), "count", &samples));
    TRY(event_intern(profile, SPAN("cpu"), "nanoseconds", &cpu));
    struct event *events = profile->events.items;
    events[cpu].counted_by = events[samples].name;
    profile->default_event = cpu;
    profile->origin.sampling = (struct sampling){events[cpu].name, events[cpu].unit, period};
    return NULL;
}

quern_error *gperftools_cpu_read(const struct reading *reading)
{
    SCOPED(dump_free) struct address_dump dump = dump_start(reading);
    size_t size = word_size(reading->input);
    int64_t period;
    if (__builtin_mul_overflow(word_at(input_peek(reading->input, 1), size, PERIOD_AT),
                               NANOSECONDS_PER_MICROSECOND, &period))
        return error_overflow();
    input_skip(reading->input, HEADER_WORDS * size);
    quern_error *error = read_records(&dump, size);
    TRY(reading_salvage_if(reading, dump.costly.count, error));
    TRY(add_events(reading->profile, period));
    dump.traces.keeps_allocators = true;
    TRY(dump_look_up(&dump));
    for (size_t i = 0; i < dump.costly.count; i++) {
        int64_t costs[2] = {*cost_row(&dump.costs, DUMP_COSTS, i)};
        struct sample sample = {.costs = costs};
        if (__builtin_mul_overflow(costs[0], period, &costs[1]))
            return error_overflow();
        TRY(traces_find_stack(&dump.traces, dump.costly.items[i], &sample.stack));
        TRY(build_sample(reading->profile, &sample, NULL));
    }
    return NULL;
}
