#include "formats/perf_data/records.h"

#include <inttypes.h>

#include "formats/perf_data/fields.h"

// Newer than the headers of some systems.
enum { FORMAT_LOST = 1 << 4, BRANCH_HAS_INDEX = 1 << 17, BRANCH_HAS_COUNTERS = 1 << 19 };
enum { RECORD_DEFERRED_CHAIN = 22 };

static quern_error *error_unknown_id(uint64_t id)
{
    return error_damage("a record has the id %" PRIu64 ", which no event has", id);
}

/// The size of those among some one-word fields that an event has.
static size_t size_of(uint64_t given, uint64_t fields)
{
    return (size_t)__builtin_popcountll(given & fields) * sizeof(uint64_t);
}

/// The id has the same place for all events: counted from a sample's start, or another's end.
static quern_error *find_attribute(const struct recording *recording, struct span body,
                                   bool is_sample, uint32_t *attribute)
{
    *attribute = 0;
    if (!recording->attributes.count)
        return error_damage("a record precedes the description of its event");
    uint64_t type = recording->attributes.items[0].sample_type;
    if (recording->attributes.count == 1)
        return NULL;
    if (!(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
        return is_sample ? error_damage("its samples do not tell their events apart") : NULL;
    size_t skipped =
        type & PERF_SAMPLE_IDENTIFIER ? 0
        : is_sample
            ? size_of(type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
            : size_of(type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
    if (body.size < skipped + sizeof(uint64_t))
        return error_beyond_record();
    uint64_t id = load_u64(is_sample ? body.data + skipped : span_end(body) - skipped - sizeof id);
    uint32_t place = set_find(&recording->ids, &id);
    if (place != NO_INDEX)
        *attribute = recording->counters.items[place].attribute;
    return place != NO_INDEX || !id ? NULL : error_unknown_id(id);
}

static void take_readings(struct fields *fields, uint64_t format, struct sample_record *sample)
{
    size_t times = size_of(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
    uint64_t count = 1;
    sample->id_offset = sizeof(uint64_t);
    if (format & PERF_FORMAT_GROUP) {
        count = take_u64(fields);
        take_items(fields, times, 1);
    } else {
        sample->id_offset += times;
    }
    sample->reading_size = sample->id_offset + size_of(format, PERF_FORMAT_ID | FORMAT_LOST);
    sample->readings = take_items(fields, count, sample->reading_size);
    if (!(format & PERF_FORMAT_ID))
        sample->readings.size = 0;
}

static void skip_branches(struct fields *fields, uint64_t type)
{
    uint64_t count = take_u64(fields);
    take_items(fields, size_of(type, BRANCH_HAS_INDEX), 1);
    take_items(fields, count, 3 * sizeof(uint64_t) + size_of(type, BRANCH_HAS_COUNTERS));
}

static quern_error *take_user_state(struct recording *recording, const struct attribute *attribute,
                                    struct fields *fields, struct sampled_stack *stack)
{
    uint64_t abi = take_u64(fields);
    struct span registers =
        take_items(fields, abi ? size_of(attribute->user_registers, ~0ULL) : 0, 1);
    stack->dump = take_items(fields, take_u64(fields), 1);
    uint64_t valid = stack->dump.size ? take_u64(fields) : 0;
    fields->is_cut |= valid > stack->dump.size;
    stack->dump.size = valid;
    if (!abi || fields->is_cut)
        return NULL;
    if (abi == PERF_SAMPLE_REGS_ABI_32 || recording->is_other_architecture)
        return leave_to_perf(recording, "DWARF stacks of machines other than x86-64");
    stack->registers = registers.data;
    stack->register_mask = attribute->user_registers;
    return NULL;
}

quern_error *parse_sample(struct recording *recording, struct record record,
                          struct sample_record *sample)
{
    struct fields fields = {record_body(record)};
    *sample = (struct sample_record){0};
    sample->stack.side = record_misc(record) & PERF_RECORD_MISC_CPUMODE_MASK;
    TRY(find_attribute(recording, fields.rest, true, &sample->attribute));
    const struct attribute *attribute = &recording->attributes.items[sample->attribute];
    uint64_t type = attribute->sample_type;
    if (type & PERF_SAMPLE_IDENTIFIER)
        take_u64(&fields);
    sample->stack.ip = type & PERF_SAMPLE_IP ? take_u64(&fields) : 0;
    sample->process = type & PERF_SAMPLE_TID ? take_u32(&fields) : NO_INDEX;
    sample->thread = type & PERF_SAMPLE_TID ? take_u32(&fields) : NO_INDEX;
    sample->time = type & PERF_SAMPLE_TIME ? take_u64(&fields) : 0;
    take_items(&fields, size_of(type, PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID),
               1);
    sample->cpu = type & PERF_SAMPLE_CPU ? (uint32_t)take_u64(&fields) : NO_INDEX;
    sample->period = type & PERF_SAMPLE_PERIOD ? take_u64(&fields) : attribute->period;
    if (type & PERF_SAMPLE_READ)
        take_readings(&fields, attribute->read_format, sample);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->stack.chain = take_items(&fields, take_u64(&fields), sizeof(uint64_t));
    if (type & PERF_SAMPLE_RAW)
        take_items(&fields, take_u32(&fields), 1);
    if (type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(&fields, attribute->branch_type);
    if (type & PERF_SAMPLE_REGS_USER && type & PERF_SAMPLE_STACK_USER)
        TRY(take_user_state(recording, attribute, &fields, &sample->stack));
    return fields.is_cut ? error_beyond_record() : NULL;
}

static quern_error *check_sample(struct recording *recording, struct record record, uint64_t *time)
{
    struct sample_record sample;
    TRY(parse_sample(recording, record, &sample));
    if (sample.stack.side == PERF_RECORD_MISC_GUEST_KERNEL ||
        sample.stack.side == PERF_RECORD_MISC_GUEST_USER)
        return leave_to_perf(recording, "samples of virtual machines' guests");
    for (size_t at = sample.id_offset; at < sample.readings.size; at += sample.reading_size) {
        uint64_t id = load_u64(sample.readings.data + at);
        if (set_find(&recording->ids, &id) == NO_INDEX)
            return error_unknown_id(id);
    }
    *time = sample.time;
    return NULL;
}

/// Of the fields that precede a record's name or path. 0 for a type that quern does not use.
static size_t fixed_size(uint32_t type)
{
    // clang-format off
    switch (type) {
    case PERF_RECORD_COMM: case PERF_RECORD_LOST_SAMPLES: return 8;
    case PERF_RECORD_LOST: case PERF_RECORD_KSYMBOL:      return 16;
    case PERF_RECORD_FORK:                                return 24;
    case PERF_RECORD_MMAP:                                return 32;
    case PERF_RECORD_MMAP2:                               return 64;
    default:                                              return 0;
    }
    // clang-format on
}

quern_error *check_record(struct recording *recording, struct record record, uint64_t *time)
{
    uint32_t type = record_type(record), attribute;
    struct span body = record_body(record);
    *time = 0;
    if (type == PERF_RECORD_SAMPLE)
        return check_sample(recording, record, time);
    if (type == RECORD_DEFERRED_CHAIN)
        return leave_to_perf(recording, "deferred call chains");
    if (body.size < fixed_size(type))
        return error_beyond_record();
    if (!fixed_size(type) || !recording->attributes.count ||
        !recording->attributes.items[0].has_trailers)
        return NULL;
    TRY(find_attribute(recording, body, false, &attribute));
    uint64_t fields = recording->attributes.items[attribute].sample_type;
    size_t back = size_of(fields, PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                      PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    if (body.size < back)
        return error_beyond_record();
    if (fields & PERF_SAMPLE_TIME)
        *time = load_u64(span_end(body) - back);
    return NULL;
}
