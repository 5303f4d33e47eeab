// The file is held in memory (held.c) and passed over twice. The first pass finds the tables
// (tables.c). The second reads the samples, each a list of location ids from the leaf to the root,
// with a value for each event.
#include "base/bytes.h"
#include "base/number.h"
#include "formats/pprof/tables.h"
#include "formats/remarks.h"
#include "model/builder.h"
#include "model/events.h"
#include "model/remap.h"

/// Inlined lines let a few bytes stand for many distinct frames, each of which takes memory.
enum { FRAMES_PER_BYTE = 16, FRAMES_IN_ANY_FILE = 1 << 22 };
enum { MOST_LABELS = 4096, DETECTION_WINDOW = 1 << 16 };

struct reader {
    struct tables tables;
    quern_profile *profile;
    index_array frames; ///< Of one sample.
    cost_array values;
    int64_t calls;
    ARRAY(struct label) labels;
    tree_trail trail;
    struct gap_filler filler;
    uint64_t most_frames; ///< In one sample, and in the tree of all.
};

static void reader_free(struct reader *reader)
{
    tables_free(&reader->tables);
    array_free(&reader->frames);
    array_free(&reader->values);
    array_free(&reader->labels);
    array_free(&reader->trail);
    array_free(&reader->filler.room);
}

static bool starts_value_type(struct span body)
{
    return body.size && (body.data[0] == (TYPE_NAME << WIRE_TYPE_BITS | WIRE_NUMBER) ||
                         body.data[0] == (TYPE_UNIT << WIRE_TYPE_BITS | WIRE_NUMBER));
}

bool pprof_detect(struct input *input)
{
    // Text soon stops looking like fields, unless a field claims to be longer than the file.
    for (size_t offset = 0, wanted = DETECTION_WINDOW; wanted <= MAX_RECORD_SIZE;) {
        struct span rest = span_from(input_peek(input, wanted), offset), head = rest;
        struct field field;
        uint64_t tag, size;
        if (!take_varint(&head, &tag) || !(tag >> WIRE_TYPE_BITS))
            return false;
        if (tag >> WIRE_TYPE_BITS == PROFILE_SAMPLE_TYPE)
            return (tag & WIRE_TYPE_MASK) == WIRE_BYTES && take_varint(&head, &size) && size &&
                   starts_value_type(head);
        size_t before = rest.size;
        if (take_field(&rest, &field)) {
            offset += before - rest.size;
            wanted = offset + DETECTION_WINDOW;
        } else if ((tag & WIRE_TYPE_MASK) == WIRE_BYTES && !input->ended &&
                   take_varint(&head, &size) && size < MAX_RECORD_SIZE) {
            wanted = offset + size + DETECTION_WINDOW;
        } else {
            return false;
        }
    }
    return false;
}

static quern_error *read_type(struct tables *tables, struct span message, uint32_t *name,
                              uint32_t *unit)
{
    uint64_t numbers[MOST_FIELDS];
    TRY(read_numbers(tables, message, TYPE_UNIT, 0, numbers));
    TRY(tables_string(tables, numbers[TYPE_NAME], message.data, name));
    return tables_string(tables, numbers[TYPE_UNIT], message.data, unit);
}

static quern_error *read_comment(struct reader *reader, uint64_t index)
{
    quern_profile *profile = reader->profile;
    uint32_t id;
    uint64_t counter;
    TRY(tables_string(&reader->tables, index, reader->tables.file.data, &id));
    struct span rest = profile_text(profile, id);
    if (span_take(&rest, SPAN(BOUNDS_COMMENT)) && bound_named(rest, &profile->origin.bound))
        return NULL;
    if (!span_take(&rest, SPAN(UNIT_COMMENT)))
        return profile->origin.descriptions.count < MAX_DESCRIPTIONS
                   ? array_push(&profile->origin.descriptions, id)
                   : NULL;
    struct event *event = event_take_measure(profile, &rest);
    if (event && span_to_u64(span_take_word(&rest), &counter))
        event->counted_by =
            counter - 1 < event_count(profile) ? profile->events.items[counter - 1].name : 0;
    return NULL;
}

uint32_t pprof_usual_counter(const quern_profile *profile, size_t event)
{
    bool follows_count = event && span_is(event_unit(profile, event - 1), "count") &&
                         !span_is(event_unit(profile, event), "count");
    return follows_count ? profile->events.items[event - 1].name : 0;
}

/// Sample types may share a name, and events may not. A later one gets its column added.
static quern_error *add_event(struct reader *reader, struct span type, uint32_t unit)
{
    quern_profile *profile = reader->profile;
    SCOPED_ARENA(scratch);
    struct span name = type;
    uint32_t event;
    while (event_find(profile, name) != NO_INDEX)
        TRY(arena_format(&scratch, &name, "%s_%zu", name.data, event_count(profile) + 1));
    TRY(warn(&profile->warnings, name.data != type.data,
             "%s: two sample types are named '%s', so the later one is called '%s'",
             reader->tables.reading->input->name, type.data, name.data));
    return event_intern(profile, name, profile_text(profile, unit).data, &event);
}

static quern_error *read_events(struct reader *reader)
{
    struct tables *tables = &reader->tables;
    quern_profile *profile = reader->profile;
    uint32_t name, unit;
    if (!tables->types.count)
        return error_new("it has no sample type, so it is no pprof profile");
    for (size_t i = 0; i < tables->types.count; i++) {
        TRY(read_type(tables, tables->types.items[i], &name, &unit));
        TRY(add_event(reader, name ? profile_text(profile, name) : SPAN("value"), unit));
        profile->events.items[i].counted_by = pprof_usual_counter(profile, i);
    }
    TRY(tables_string(tables, tables->numbers[PROFILE_DEFAULT_TYPE], tables->file.data, &name));
    profile->default_event =
        MIN(event_find(profile, profile_text(profile, name)), event_count(profile) - 1);
    profile->origin.sampling.period = (int64_t)tables->numbers[PROFILE_PERIOD];
    profile->origin.start_time = (int64_t)tables->numbers[PROFILE_TIME];
    profile->origin.duration = (int64_t)tables->numbers[PROFILE_DURATION];
    if (tables->period_type.size)
        TRY(read_type(tables, tables->period_type, &profile->origin.sampling.event_name,
                      &profile->origin.sampling.unit));
    for (size_t i = 0; i < tables->comments.count; i++)
        TRY(read_comment(reader, (uint64_t)tables->comments.items[i]));
    return NULL;
}

static quern_error *read_remarks(struct tables *tables)
{
    const struct read_settings *settings = tables->reading->settings;
    quern_profile *profile = tables->reading->profile;
    for (struct span rest = tables->remarks; rest.size;) {
        uint64_t offset = held_offset(&tables->held, rest.data);
        TRY(input_error_at_byte(tables->reading->input, offset,
                                remark_read(profile, span_take_until(&rest, '\n'))));
    }
    bool has_addresses = profile->origin.columns & COLUMN_ADDRESS;
    tables->keeps_mappings =
        settings->keep_mappings || (has_addresses && settings->detail == DETAIL_INSTRUCTIONS);
    // These files are those of symbols, which go with the lines.
    if (profile->origin.has_code_files || (has_addresses && settings->keep_files))
        profile->graph.detail = MAX(profile->graph.detail, DETAIL_LINES);
    return NULL;
}

static quern_error *refuse_frames(void)
{
    return error_new("its inlined lines make more than 2^22 distinct frames, plus %d for each of "
                     "its bytes; 'pprof -proto -noinlines' leaves them out",
                     FRAMES_PER_BYTE);
}

static quern_error *check_held(const struct reader *reader)
{
    enum { BYTES_PER_FRAME = 32 }; // Once the sample's frames are in the tree.
    return reading_check_held(reader->tables.reading,
                              reader->tables.file.size + reader->frames.count * BYTES_PER_FRAME);
}

static quern_error *add_number(struct reader *reader, uint64_t field, uint64_t value,
                               const char *at)
{
    if (field == SAMPLE_VALUE)
        return reader->values.count > MAX_EVENTS ? NULL
                                                 : array_push(&reader->values, (int64_t)value);
    struct frame_range range = {0};
    TRY(tables_location(&reader->tables, value, at, &range));
    if (reader->frames.count + range.count > reader->most_frames)
        return refuse_frames();
    if (range.count > 1)
        TRY(check_held(reader));
    for (uint32_t i = 0; i < range.count; i++)
        TRY(array_push(&reader->frames, reader->tables.frames.items[range.first + i]));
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
    const index_array known = reader->tables.single_frames;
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
            return tables_damage(&reader->tables, at, "a number runs past the end of this field");
        TRY(add_number(reader, field, value, at));
    }
    return NULL;
}

static quern_error *read_label(struct reader *reader, struct span message)
{
    struct tables *tables = &reader->tables;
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
    TRY(held_take_ids(&reader->tables.held, &reader->filler, &rest, &ids));
    TRY(add_numbers(reader, SAMPLE_LOCATION, ids, start));
    for (struct field field; rest.size;) {
        const char *at = rest.data;
        if (!take_field(&rest, &field))
            return tables_damage(&reader->tables, at,
                                 "this field runs past the end of its message");
        if (field.number == FIELD_OF_QUERN && field.type == WIRE_NUMBER &&
            reader->profile->origin.counts_calls)
            reader->calls = (int64_t)MIN(field.value, INT64_MAX);
        if (field.number > SAMPLE_LABEL)
            continue;
        if (field.type != WIRE_BYTES && (field.type != WIRE_NUMBER || field.number == SAMPLE_LABEL))
            return tables_damage(&reader->tables, at, "this field has the wrong wire type");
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
static size_t kept_frames(const struct reader *reader)
{
    const bool *is_dropped = reader->tables.is_dropped.items;
    for (size_t i = 1; reader->tables.drop.code && i < reader->frames.count; i++)
        if (is_dropped[reader->frames.items[i]] && !is_dropped[reader->frames.items[i - 1]])
            return i;
    return reader->frames.count;
}

static quern_error *read_sample(struct reader *reader, struct span message)
{
    quern_profile *profile = reader->profile;
    reader->frames.count = reader->values.count = reader->labels.count = 0;
    reader->calls = 0;
    TRY(read_sample_fields(reader, message));
    if (reader->values.count != event_count(profile))
        return tables_damage(&reader->tables, message.data,
                             "this sample does not have one value for each sample type");
    uint32_t *frames = reader->frames.items;
    for (size_t i = 0, last = reader->frames.count - 1; i < reader->frames.count / 2; i++) {
        uint32_t inner = frames[i];
        frames[i] = frames[last - i];
        frames[last - i] = inner;
    }
    struct row row = {0};
    TRY(check_held(reader));
    TRY(tree_follow(&profile->stacks.tree, &reader->trail, frames, kept_frames(reader),
                    &row.stack));
    if (tree_size(&profile->stacks.tree) > reader->most_frames)
        return refuse_frames();
    if (row.stack == TREE_ROOT) {
        struct location unknown = {0};
        TRY(build_named_function(profile, SPAN("[unknown]"), &unknown.function));
        TRY(build_frame(profile, unknown, &row.stack));
    }
    if (reader->tables.reading->settings->keep_labels)
        TRY(build_label_set(profile, reader->labels.items, reader->labels.count, &row.labels));
    struct sample sample = {row.stack, row.labels, reader->values.items, .calls = reader->calls};
    return build_sample(profile, &sample, NULL);
}

quern_error *pprof_read(const struct reading *reading)
{
    SCOPED(reader_free) struct reader reader = {{reading}, reading->profile};
    struct tables *tables = &reader.tables;
    reading->profile->shape = SHAPE_STACKS;
    TRY(held_read(&tables->held, reading->input));
    tables->file = bytes_span(&tables->held.bytes);
    reader.most_frames = FRAMES_PER_BYTE * (uint64_t)tables->file.size + FRAMES_IN_ANY_FILE;
    quern_error *error = input_explain(reading->input, tables_find(tables));
    // Go writes its strings last, so a cut file has nothing to salvage.
    if (error && !tables->strings.count)
        return error;
    TRY(reading_salvage(reading, error));
    TRY(tables_prepare(tables));
    TRY(read_events(&reader));
    TRY(read_remarks(tables));
    TRY(tables_look_up_nameless(tables));
    struct field field;
    for (struct span rest = tables->file; take_field(&rest, &field);)
        if (field.number == PROFILE_SAMPLE && (error = read_sample(&reader, field.bytes)))
            TRY(reading_salvage(reading, error));
    if ((error = tables_check(tables)))
        return reading_salvage(reading, error);
    if (tables->drop.code)
        TRY(stacks_drop_unused(reading->profile));
    return tables->keeps_mappings ? tables_finish_mappings(tables) : NULL;
}
