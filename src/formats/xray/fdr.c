// The flight data recorder's log: a ring of buffers, each of one thread. They are checked in the
// order of the file, and then replayed in the order of time.
#include "base/bytes.h"
#include "formats/xray/replay.h"
#include "formats/xray/xray.h"

/// A record's lowest bit tells metadata from a function's entry or exit. Its kind follows.
enum { IS_METADATA = 1, KIND_SHIFT = 1 };
/// A function record is a word with three bits of kind and then the id, and a step of the clock.
enum { FUNCTION_SIZE = 8, KIND_MASK = 7, ID_SHIFT = 4, STEP_AT = 4 };
/// Offsets in metadata: of the first value of any kind, and of the second in some.
enum { METADATA_SIZE = 16, VALUE_AT = 1, CPU_STAMP_AT = 3, EVENT_STEP_AT = 5, MICROSECONDS_AT = 9 };
/// The first version to give each buffer's size, the process, and a custom event's step.
enum { VERSION_WITH_EXTENTS = 2, VERSION_WITH_PROCESS = 3, VERSION_WITH_EVENT_STEPS = 5 };

enum metadata {
    NEW_BUFFER,
    END_OF_BUFFER,
    NEW_CPU,
    CLOCK_WRAP,
    WALL_TIME,
    CUSTOM_EVENT,
    CALL_ARGUMENT,
    BUFFER_EXTENTS,
    TYPED_EVENT,
    PROCESS_ID
};

struct buffer {
    struct thread_key owner;
    uint64_t seconds, microseconds, first_stamp;
    size_t start, end; ///< Of its sound records.
    bool has_clock;
};

struct fdr_reader {
    struct xray_paths *paths;
    struct span file;
    int version;
    uint32_t checked_ids;
    uint64_t typed_events;
    ARRAY(struct buffer) buffers;
};

static void fdr_reader_free(struct fdr_reader *reader)
{
    array_free(&reader->buffers);
}

static enum metadata metadata_kind(const char *record)
{
    return (enum metadata)((unsigned char)record[0] >> KIND_SHIFT);
}

static bool is_event(const char *record)
{
    return metadata_kind(record) == CUSTOM_EVENT || metadata_kind(record) == TYPED_EVENT;
}

/// With its payload, as far as the `left` bytes tell.
static uint64_t record_size(const char *record, size_t left)
{
    if (!(record[0] & IS_METADATA))
        return FUNCTION_SIZE;
    return METADATA_SIZE +
           (is_event(record) && left >= METADATA_SIZE ? (uint64_t)load_u32(record + VALUE_AT) : 0);
}

static quern_error *check_metadata(const struct fdr_reader *reader, const char *record,
                                   struct buffer *buffer)
{
    switch (metadata_kind(record)) {
    case NEW_BUFFER:
        buffer->owner.thread = load_u32(record + VALUE_AT);
        return NULL;
    case PROCESS_ID:
        buffer->owner.process =
            reader->version >= VERSION_WITH_PROCESS ? load_u32(record + VALUE_AT) : 0;
        return NULL;
    case WALL_TIME:
        buffer->seconds = load_u64(record + VALUE_AT);
        buffer->microseconds = load_u32(record + MICROSECONDS_AT);
        return NULL;
    case NEW_CPU:
        buffer->first_stamp =
            buffer->has_clock ? buffer->first_stamp : load_u64(record + CPU_STAMP_AT);
        buffer->has_clock = true;
        return NULL;
    case CLOCK_WRAP:
    case CUSTOM_EVENT:
    case CALL_ARGUMENT:
    case TYPED_EVENT:
        return NULL;
    default:
        return error_damage("this kind of record has no place in a buffer");
    }
}

static inline quern_error *check_function(const struct fdr_reader *reader, uint32_t word,
                                          const struct buffer *buffer)
{
    if ((word >> KIND_SHIFT & KIND_MASK) > RECORD_ENTRY_WITH_ARGUMENT || !(word >> ID_SHIFT))
        return error_damage("this is no function record");
    if (!buffer->has_clock)
        return error_damage("a function record comes before its buffer's clock is set");
    return word >> ID_SHIFT < reader->checked_ids
               ? NULL
               : xray_paths_check_id(reader->paths, word >> ID_SHIFT);
}

/// Moves `buffer->end` from its start as far as the records are sound.
static quern_error *check_buffer(struct fdr_reader *reader, struct buffer *buffer, uint64_t length)
{
    size_t in_file = reader->file.size - buffer->start,
           limit = buffer->start + MIN(length, in_file);
    uint64_t typed_before = reader->typed_events;
    while (buffer->end < limit) {
        const char *record = reader->file.data + buffer->end;
        size_t left = limit - buffer->end;
        uint64_t size = record_size(record, left);
        bool is_metadata = record[0] & IS_METADATA;
        reader->typed_events += is_metadata && metadata_kind(record) == TYPED_EVENT;
        if (size > METADATA_SIZE + (uint64_t)INT32_MAX)
            return error_damage("this event has a negative size");
        // The runtime counts too few bytes for a typed event, and so cuts the buffer short.
        if (size > left && length <= in_file && reader->typed_events > typed_before)
            return NULL;
        if (size > left)
            return error_damage("this record runs past the end of %s",
                                length <= in_file ? "its buffer" : "the file");
        if (is_metadata && metadata_kind(record) == END_OF_BUFFER && reader->version == 1 &&
            length <= in_file)
            return NULL;
        TRY(is_metadata ? check_metadata(reader, record, buffer)
                        : check_function(reader, load_u32(record), buffer));
        buffer->end += size;
    }
    return length <= in_file ? NULL : error_damage("the file ends inside a buffer");
}

static quern_error *index_buffers(struct fdr_reader *reader)
{
    const struct input *input = reader->paths->reading->input;
    uint64_t length = load_u64(reader->file.data + XRAY_LOG_BUFFER_SIZE_AT);
    if (reader->version == 1 && length < METADATA_SIZE)
        return input_error_at_byte(input, XRAY_LOG_BUFFER_SIZE_AT,
                                   error_new("this is no size of a buffer"));
    for (size_t at = XRAY_HEADER_SIZE; at < reader->file.size; at += length) {
        if (reader->version >= VERSION_WITH_EXTENTS) {
            if (reader->file.size - at < METADATA_SIZE ||
                reader->file.data[at] != (BUFFER_EXTENTS << KIND_SHIFT | IS_METADATA))
                return input_error_at_byte(input, at,
                                           error_damage("no whole record starts a buffer here"));
            length = load_u64(reader->file.data + at + VALUE_AT);
            at += METADATA_SIZE;
        }
        struct buffer buffer = {.start = at, .end = at};
        quern_error *error = check_buffer(reader, &buffer, length);
        error = input_error_at_byte(input, buffer.end, error);
        TRY(error_first(buffer.has_clock ? array_push(&reader->buffers, buffer) : NULL, error));
    }
    return NULL;
}

static int compare_buffers(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct buffer *left = a, *right = b;
    if (left->seconds != right->seconds)
        return ORDER(left->seconds, right->seconds);
    if (left->microseconds != right->microseconds)
        return ORDER(left->microseconds, right->microseconds);
    return left->first_stamp != right->first_stamp ? ORDER(left->first_stamp, right->first_stamp)
                                                   : ORDER(left->start, right->start);
}

static quern_error *replay_buffer(const struct fdr_reader *reader, const struct buffer *buffer,
                                  struct replay *replay)
{
    uint64_t clock = 0;
    struct record batch[1024];
    size_t count = 0;
    TRY(replay_thread(replay, buffer->owner));
    for (const char *record = reader->file.data + buffer->start,
                    *end = reader->file.data + buffer->end;
         record < end;) {
        uint32_t word = load_u32(record);
        if (!(word & IS_METADATA)) {
            clock += load_u32(record + STEP_AT);
            batch[count++] =
                (struct record){clock, word >> ID_SHIFT, word >> KIND_SHIFT & KIND_MASK};
            if (count == COUNT_OF(batch)) {
                TRY(replay_records(replay, batch, count));
                count = 0;
            }
            record += FUNCTION_SIZE;
            continue;
        }
        if (metadata_kind(record) == NEW_CPU || metadata_kind(record) == CLOCK_WRAP)
            clock = load_u64(record + (metadata_kind(record) == NEW_CPU ? CPU_STAMP_AT : VALUE_AT));
        else if (is_event(record) && (reader->version >= VERSION_WITH_EVENT_STEPS ||
                                      metadata_kind(record) == TYPED_EVENT))
            clock += load_u32(record + EVENT_STEP_AT);
        record += record_size(record, METADATA_SIZE);
    }
    return replay_records(replay, batch, count);
}

quern_error *xray_fdr_read(struct replay *replay)
{
    struct xray_paths *paths = replay->paths;
    const struct reading *reading = paths->reading;
    SCOPED(fdr_reader_free)
    struct fdr_reader reader = {paths, .checked_ids = xray_sound_ids(xray_given_names(reading))};
    TRY(input_peek_all(reading->input, &reader.file));
    reader.version = load_u16(reader.file.data);
    TRY(reading_salvage(reading, index_buffers(&reader)));
    sort_items(reader.buffers.items, reader.buffers.count, sizeof(struct buffer), compare_buffers,
               NULL);
    for (size_t i = 0; i < reader.buffers.count; i++)
        TRY(replay_buffer(&reader, &reader.buffers.items[i], replay));
    input_drop_peeked(reading->input);
    return warn(&reading->profile->warnings, reader.typed_events,
                "%s has a typed event, for each of which the runtime loses up to two records",
                reading->input->name);
}
