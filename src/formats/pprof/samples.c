// A sample is a list of location ids from the leaf to the root, with a value for each event. While
// one thread turns a batch of samples into frames, and so fills the profile's tables, another adds
// the batch before it to the stacks.
#include "base/bytes.h"
#include "base/workers.h"
#include "formats/pprof/tables.h"
#include "model/builder.h"

/// Inlined lines let a few bytes stand for many distinct frames, each of which takes memory.
enum { FRAMES_PER_BYTE = 16, FRAMES_IN_ANY_FILE = 1 << 22 };
enum { MOST_LABELS = 4096, BATCH_SIZE = 16 << 10, LEAST_SHARED_FILE = 256 << 10 };
enum { MOST_WORKERS = 2, SPARE_WORKERS = 2 };

struct batched_sample {
    size_t depth;
    uint32_t labels;
    int64_t calls;
};

struct batch {
    ARRAY(struct batched_sample) samples;
    index_array frames; ///< Of each sample, the root first.
    cost_array values;
    size_t held;        ///< Bytes, apart from the stacks.
    quern_error *error; ///< It follows the samples.
    struct worker_gap gap;
};

struct reader {
    struct tables *tables;
    quern_profile *profile;
    uint64_t most_frames; ///< In one sample, and in the tree of all.
    struct batch batches[MOST_WORKERS + SPARE_WORKERS];
    tree_trail trail;
    struct worker_gap gap;

    struct span rest; ///< Of the file.
    struct gap_filler filler;
    // Of one sample.
    index_array frames;
    cost_array values;
    int64_t calls;
    ARRAY(struct label) labels;
};

static void reader_free(struct reader *reader)
{
    for (struct batch *batch = reader->batches; batch < reader->batches + COUNT_OF(reader->batches);
         batch++) {
        array_free(&batch->samples);
        array_free(&batch->frames);
        array_free(&batch->values);
        quern_error_free(batch->error);
    }
    array_free(&reader->trail);
    array_free(&reader->filler.room);
    array_free(&reader->frames);
    array_free(&reader->values);
    array_free(&reader->labels);
}

static quern_error *refuse_frames(void)
{
    return error_new("its inlined lines make more than 2^22 distinct frames, plus %d for each of "
                     "its bytes; 'pprof -proto -noinlines' leaves them out",
                     FRAMES_PER_BYTE);
}

static size_t held_bytes(const struct reader *reader)
{
    return reader->tables->file.size + profile_table_bytes(reader->profile);
}

static quern_error *check_held(const struct reader *reader)
{
    enum { BYTES_PER_FRAME = 32 }; // Once the sample's frames are in the tree.
    return input_check_held(reader->tables->reading->input,
                            held_bytes(reader) + reader->frames.count * BYTES_PER_FRAME);
}

static quern_error *add_number(struct reader *reader, uint64_t field, uint64_t value,
                               const char *at)
{
    if (field == SAMPLE_VALUE)
        return reader->values.count > MAX_EVENTS ? NULL
                                                 : array_push(&reader->values, (int64_t)value);
    struct frame_range range = {0};
    TRY(tables_location(reader->tables, value, at, &range));
    if (reader->frames.count + range.count > reader->most_frames)
        return refuse_frames();
    if (range.count > 1)
        TRY(check_held(reader));
    for (uint32_t i = 0; i < range.count; i++)
        TRY(array_push(&reader->frames, reader->tables->frames.items[range.first + i]));
    return NULL;
}

/// A bit for each of 64 bytes that ends a varint.
static uint64_t find_varint_ends(const char *bytes)
{
    uint64_t ends = 0;
    for (size_t i = 0; i < 64; i += 8)
        ends |= (~load_u64(bytes + i) & 0x8080808080808080) * 0x0002040810204081 >> 56 << i;
    return ends;
}

/// The fast path of add_number(), for a run of known locations with one frame each. It finds the
/// ends of many ids at once, so that none waits for the length of the one before.
static quern_error *take_single_frames(struct reader *reader, struct span *ids)
{
    const index_array known = reader->tables->single_frames;
    index_array *frames = &reader->frames;
    TRY(array_reserve(frames, frames->count + ids->size + 1));
    uint32_t *taken = frames->items + frames->count;
    uint64_t ends = 0;
    for (size_t start = 1; start && !ends && ids->size;) {
        char window[64 + sizeof(uint32_t)];
        memset(window, 0x80, sizeof window);
        memcpy(window, ids->data, MIN(ids->size, 64));
        for (start = 0, ends = find_varint_ends(window); ends; ends &= ends - 1) {
            size_t end = (size_t)__builtin_ctzll(ends) + 1, size = end - start;
            uint32_t word = load_u32(window + start);
            uint32_t id = (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000);
            if (size > 3 || (id &= (1U << 7 * size) - 1) >= known.count || !known.items[id])
                break;
            *taken++ = known.items[id] - 1;
            start = end;
        }
        *ids = span_from(*ids, start);
    }
    frames->count = (size_t)(taken - frames->items);
    return NULL;
}

/// A packed list. `at` is where its field starts.
static quern_error *add_numbers(struct reader *reader, uint64_t field, struct span list,
                                const char *at)
{
    for (uint64_t value; list.size;) {
        if (field == SAMPLE_LOCATION)
            TRY(take_single_frames(reader, &list));
        if (!list.size)
            break;
        if (!take_varint(&list, &value))
            return tables_damage(reader->tables, at, "a number runs past the end of this field");
        TRY(add_number(reader, field, value, at));
    }
    return NULL;
}

static quern_error *read_label(struct reader *reader, struct span message)
{
    struct tables *tables = reader->tables;
    uint64_t numbers[MOST_FIELDS];
    TRY(read_numbers(tables, message, LABEL_UNIT, 0, numbers));
    struct label label = {.is_number = !numbers[LABEL_TEXT] &&
                                       !find_field(message, FIELD_OF_QUERN, &(struct field){0}),
                          .number = numbers[LABEL_TEXT] ? 0 : (int64_t)numbers[LABEL_NUMBER]};
    TRY(tables_string(tables, numbers[LABEL_KEY], message.data, &label.key));
    TRY(tables_string(tables, numbers[LABEL_TEXT], message.data, &label.text));
    TRY(tables_string(tables, numbers[LABEL_UNIT], message.data, &label.unit));
    if (reader->labels.count == MOST_LABELS)
        return error_new(
            "a sample has more than %d labels; 'pprof -proto -taghide=RE' leaves some out",
            MOST_LABELS);
    return array_push(&reader->labels, label);
}

static quern_error *read_sample_fields(struct reader *reader, struct span rest)
{
    const char *start = rest.data;
    struct span ids;
    TRY(held_take_ids(&reader->tables->held, &reader->filler, &rest, &ids));
    TRY(add_numbers(reader, SAMPLE_LOCATION, ids, start));
    for (struct field field; rest.size;) {
        const char *at = rest.data;
        if (!take_field(&rest, &field))
            return tables_damage(reader->tables, at, "this field runs past the end of its message");
        if (field.number == FIELD_OF_QUERN && field.type == WIRE_NUMBER &&
            reader->profile->origin.counts_calls)
            reader->calls = (int64_t)MIN(field.value, INT64_MAX);
        if (field.number > SAMPLE_LABEL)
            continue;
        if (field.type != WIRE_BYTES && (field.type != WIRE_NUMBER || field.number == SAMPLE_LABEL))
            return tables_damage(reader->tables, at, "this field has the wrong wire type");
        if (field.number == SAMPLE_LABEL)
            TRY(read_label(reader, field.bytes));
        else if (field.type == WIRE_NUMBER)
            TRY(add_number(reader, field.number, field.value, at));
        else
            TRY(add_numbers(reader, field.number, field.bytes, at));
    }
    return NULL;
}

/// The frames that remain: all before the first match that follows a frame without one.
static size_t kept_frames(const struct tables *tables, const uint32_t *frames, size_t count)
{
    const bool *is_dropped = tables->is_dropped.items;
    for (size_t i = 1; tables->drop.code && i < count; i++)
        if (is_dropped[frames[i]] && !is_dropped[frames[i - 1]])
            return i;
    return count;
}

static quern_error *batch_frames(struct reader *reader, struct batch *batch, size_t *depth)
{
    if (!reader->frames.count) {
        struct location unknown = {0};
        uint32_t location;
        TRY(build_named_function(reader->profile, SPAN("[unknown]"), &unknown.function));
        TRY(build_location(reader->profile, unknown, &location));
        TRY(array_push(&reader->frames, location));
    }
    size_t count = reader->frames.count;
    TRY(array_reserve(&batch->frames, batch->frames.count + count));
    uint32_t *restrict frames = batch->frames.items + batch->frames.count;
    for (size_t i = 0; i < count; i++)
        frames[i] = reader->frames.items[count - 1 - i];
    batch->frames.count += *depth = kept_frames(reader->tables, frames, count);
    return NULL;
}

static quern_error *read_sample(struct reader *reader, struct span message, struct batch *batch)
{
    reader->frames.count = reader->values.count = reader->labels.count = 0;
    reader->calls = 0;
    TRY(read_sample_fields(reader, message));
    if (reader->values.count != event_count(reader->profile))
        return tables_damage(reader->tables, message.data,
                             "this sample does not have one value for each sample type");
    struct batched_sample sample = {.calls = reader->calls};
    TRY(check_held(reader));
    TRY(batch_frames(reader, batch, &sample.depth));
    if (reader->tables->reading->settings->keep_labels)
        TRY(build_label_set(reader->profile, reader->labels.items, reader->labels.count,
                            &sample.labels));
    TRY(array_append(&batch->values, &reader->values));
    return array_push(&batch->samples, sample);
}

static bool take_batch(void *context, size_t worker)
{
    struct reader *reader = context;
    struct batch *batch = &reader->batches[worker];
    batch->samples.count = batch->frames.count = batch->values.count = 0;
    for (struct field field; batch->frames.count + batch->values.count < BATCH_SIZE &&
                             take_field(&reader->rest, &field);) {
        quern_error *error =
            field.number == PROFILE_SAMPLE ? read_sample(reader, field.bytes, batch) : NULL;
        if (error && (batch->error = reading_salvage(reader->tables->reading, error)))
            reader->rest.size = 0;
    }
    batch->held = held_bytes(reader);
    return batch->samples.count || batch->error;
}

static quern_error *add_batch(void *context, size_t worker)
{
    struct reader *reader = context;
    struct batch *batch = &reader->batches[worker];
    quern_profile *profile = reader->profile;
    const uint32_t *frames = batch->frames.items;
    for (size_t i = 0; i < batch->samples.count; frames += batch->samples.items[i++].depth) {
        struct batched_sample given = batch->samples.items[i];
        struct sample sample = {.labels = given.labels,
                                .costs = cost_row(&batch->values, event_count(profile), i),
                                .calls = given.calls};
        TRY(tree_follow(&profile->stacks.tree, &reader->trail, frames, given.depth, &sample.stack));
        if (tree_size(&profile->stacks.tree) > reader->most_frames)
            return refuse_frames();
        TRY(build_sample(profile, &sample, NULL));
    }
    TRY(input_check_held(reader->tables->reading->input,
                         batch->held + stacks_bytes(&profile->stacks)));
    quern_error *error = batch->error;
    batch->error = NULL;
    return error;
}

quern_error *tables_read_samples(struct tables *tables)
{
    static const struct job_steps steps = {take_batch, NULL, add_batch, SPARE_WORKERS};
    const struct reading *reading = tables->reading;
    SCOPED(reader_free)
    struct reader reader = {tables, reading->profile,
                            FRAMES_PER_BYTE * (uint64_t)tables->file.size + FRAMES_IN_ANY_FILE,
                            .rest = tables->file};
    return workers_run(&steps, &reader,
                       tables->file.size < LEAST_SHARED_FILE ? 1
                                                             : MIN(reading->workers, MOST_WORKERS));
}
