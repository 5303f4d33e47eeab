// The whole file is held in memory and passed over twice. The first pass finds the tables
// (tables.c). The second reads the samples, each a list of location ids from the leaf to the root,
// with a value for each event.
#include "base/bytes.h"
#include "base/number.h"
#include "formats/pprof/tables.h"
#include "model/builder.h"
#include "model/events.h"

/// Inlined lines let a few bytes stand for many frames.
enum {
    FRAMES_PER_BYTE = 8,
    FRAMES_IN_ANY_FILE = 1 << 22,
    DEEPEST_STACK = 1 << 22,
    MOST_LABELS = 4096,
    DETECTION_WINDOW = 1 << 16
};

struct reader {
    struct tables tables;
    quern_profile *profile;
    index_array frames; ///< Of one sample.
    cost_array values;
    ARRAY(struct label) labels;
    tree_trail trail;
    uint64_t frames_left;
};

static void reader_free(struct reader *reader)
{
    tables_free(&reader->tables);
    array_free(&reader->frames);
    array_free(&reader->values);
    array_free(&reader->labels);
    array_free(&reader->trail);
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
                   span_starts_with(
                       head, (struct span){&(char){TYPE_NAME << WIRE_TYPE_BITS | WIRE_NUMBER}, 1});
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

static quern_error *read_events(struct reader *reader)
{
    struct tables *tables = &reader->tables;
    quern_profile *profile = reader->profile;
    uint32_t name, unit, event;
    if (!tables->types.count)
        return error_new("it has no sample type, so it is no pprof profile");
    for (size_t i = 0; i < tables->types.count; i++) {
        TRY(read_type(tables, tables->types.items[i], &name, &unit));
        TRY(event_intern(profile, name ? profile_text(profile, name) : SPAN("value"),
                         profile_text(profile, unit).data, &event));
        if (event != i)
            return error_new("it has two sample types named '%s'", event_name(profile, event).data);
        profile->events.items[i].counted_by = pprof_usual_counter(profile, i);
    }
    TRY(tables_string(tables, tables->numbers[PROFILE_DEFAULT_TYPE], tables->file.data, &name));
    profile->default_event =
        MIN(event_find(profile, profile_text(profile, name)), event_count(profile) - 1);
    profile->origin.sampling.period = (int64_t)tables->numbers[PROFILE_PERIOD];
    if (tables->period_type.size)
        TRY(read_type(tables, tables->period_type, &profile->origin.sampling.event_name,
                      &profile->origin.sampling.unit));
    for (size_t i = 0; i < tables->comments.count; i++)
        TRY(read_comment(reader, (uint64_t)tables->comments.items[i]));
    return NULL;
}

static quern_error *add_number(struct reader *reader, uint64_t field, uint64_t value,
                               const char *at)
{
    if (field == SAMPLE_VALUE)
        return reader->values.count > MAX_EVENTS ? NULL
                                                 : array_push(&reader->values, (int64_t)value);
    struct frame_range range = {0};
    TRY(tables_location(&reader->tables, value, at, &range));
    if (range.count > reader->frames_left || reader->frames.count + range.count > DEEPEST_STACK)
        return error_new("its stacks have more frames than a file of its size can hold");
    reader->frames_left -= range.count;
    for (uint32_t i = 0; i < range.count; i++)
        TRY(array_push(&reader->frames, reader->tables.frames.items[range.first + i]));
    return NULL;
}

/// The fast path of add_number(), for a run of known locations with one frame each.
static quern_error *take_single_frames(struct reader *reader, struct span *ids)
{
    const index_array known = reader->tables.single_frames;
    index_array *frames = &reader->frames;
    size_t most = MIN(MIN(ids->size, reader->frames_left), DEEPEST_STACK - frames->count),
           count = 0;
    TRY(array_reserve(frames, frames->count + most + 1));
    uint32_t *taken = frames->items + frames->count;
    const char *at = ids->data;
    // Whether an id has one byte, two or three cannot be predicted. So the top bit of each
    // byte, which says that another follows, becomes a mask for the next byte's seven bits.
    for (const char *end = span_end(*ids); count < most && end - at >= 4; count++) {
        uint32_t word = load_u32(at), second = word >> 7 & 1, third = word >> 15 & second;
        uint32_t id =
            (word & 0x7f) | (word >> 1 & 0x3f80 & -second) | (word >> 2 & 0x1fc000 & -third);
        if (word >> 23 & third || id >= known.count || !known.items[id])
            break;
        taken[count] = known.items[id] - 1;
        at += 1 + second + third;
    }
    *ids = span_between(at, span_end(*ids));
    frames->count += count;
    reader->frames_left -= count;
    return NULL;
}

static quern_error *read_label(struct reader *reader, struct span message)
{
    struct tables *tables = &reader->tables;
    uint64_t numbers[MOST_FIELDS];
    TRY(read_numbers(tables, message, LABEL_UNIT, 0, numbers));
    struct label label = {.is_number = !numbers[LABEL_TEXT],
                          .number = numbers[LABEL_TEXT] ? 0 : (int64_t)numbers[LABEL_NUMBER]};
    TRY(tables_string(tables, numbers[LABEL_KEY], message.data, &label.key));
    TRY(tables_string(tables, numbers[LABEL_TEXT], message.data, &label.text));
    TRY(tables_string(tables, numbers[LABEL_UNIT], message.data, &label.unit));
    if (reader->labels.count == MOST_LABELS)
        return error_new("a sample has more than %d labels", MOST_LABELS);
    return array_push(&reader->labels, label);
}

static quern_error *read_sample_fields(struct reader *reader, struct span rest)
{
    for (struct field field; rest.size;) {
        const char *at = rest.data;
        if (!take_field(&rest, &field))
            return tables_damage(&reader->tables, at,
                                 "this field runs past the end of its message");
        if (field.number > SAMPLE_LABEL)
            continue;
        if (field.type != WIRE_BYTES && (field.type != WIRE_NUMBER || field.number == SAMPLE_LABEL))
            return tables_damage(&reader->tables, at, "this field has the wrong wire type");
        if (field.number == SAMPLE_LABEL)
            TRY(read_label(reader, field.bytes));
        else if (field.type == WIRE_NUMBER)
            TRY(add_number(reader, field.number, field.value, at));
        for (uint64_t value; field.number != SAMPLE_LABEL && field.bytes.size;) {
            if (field.number == SAMPLE_LOCATION)
                TRY(take_single_frames(reader, &field.bytes));
            if (!take_varint(&field.bytes, &value))
                return tables_damage(&reader->tables, field.bytes.data,
                                     "this number runs past the end of its field");
            TRY(add_number(reader, field.number, value, at));
        }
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
    TRY(tree_follow(&profile->stacks.tree, &reader->trail, frames, kept_frames(reader),
                    &row.stack));
    if (row.stack == TREE_ROOT) {
        struct location unknown = {0};
        TRY(build_named_function(profile, SPAN("[unknown]"), &unknown.function));
        TRY(build_frame(profile, unknown, &row.stack));
    }
    if (reader->tables.reading->settings->keep_labels)
        TRY(build_label_set(profile, reader->labels.items, reader->labels.count, &row.labels));
    return build_sample(profile, &(struct sample){row.stack, row.labels, reader->values.items},
                        NULL);
}

quern_error *pprof_read(const struct reading *reading)
{
    SCOPED(reader_free) struct reader reader = {{reading}, reading->profile};
    struct tables *tables = &reader.tables;
    reading->profile->shape = SHAPE_STACKS;
    TRY(input_peek_all(reading->input, &tables->file));
    reader.frames_left = FRAMES_PER_BYTE * (uint64_t)tables->file.size + FRAMES_IN_ANY_FILE;
    quern_error *error = input_explain(reading->input, tables_find(tables));
    // Go writes its strings last, so a cut file has nothing to salvage.
    if (error && !tables->strings.count)
        return error;
    TRY(reading_salvage(reading, error));
    TRY(tables_prepare(tables));
    TRY(read_events(&reader));
    struct field field;
    for (struct span rest = tables->file; take_field(&rest, &field);)
        if (field.number == PROFILE_SAMPLE && (error = read_sample(&reader, field.bytes)))
            TRY(reading_salvage(reading, error));
    return reading_salvage(reading, tables_check(tables));
}
