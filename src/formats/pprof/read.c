// The file is held in memory (held.c) and passed over twice. The first pass finds the tables
// (tables.c). The second reads the samples (samples.c).
#include "base/number.h"
#include "formats/pprof/tables.h"
#include "formats/remarks.h"
#include "model/builder.h"
#include "model/events.h"
#include "model/remap.h"

enum { DETECTION_WINDOW = 1 << 16 };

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

static quern_error *read_comment(struct tables *tables, uint64_t index)
{
    quern_profile *profile = tables->reading->profile;
    uint32_t id;
    uint64_t counter;
    TRY(tables_string(tables, index, tables->file.data, &id));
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
static quern_error *add_event(struct tables *tables, struct span type, uint32_t unit)
{
    quern_profile *profile = tables->reading->profile;
    SCOPED_ARENA(scratch);
    struct span name = type;
    uint32_t event;
    while (event_find(profile, name) != NO_INDEX)
        TRY(arena_format(&scratch, &name, "%s_%zu", name.data, event_count(profile) + 1));
    TRY(warn(&profile->warnings, name.data != type.data,
             "%s: two sample types are named '%s', so the later one is called '%s'",
             tables->reading->input->name, type.data, name.data));
    return event_intern(profile, name, profile_text(profile, unit).data, &event);
}

static quern_error *read_events(struct tables *tables)
{
    quern_profile *profile = tables->reading->profile;
    uint32_t name, unit;
    if (!tables->types.count)
        return error_new("it has no sample type, so it is no pprof profile");
    for (size_t i = 0; i < tables->types.count; i++) {
        TRY(read_type(tables, tables->types.items[i], &name, &unit));
        TRY(add_event(tables, name ? profile_text(profile, name) : SPAN("value"), unit));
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
        TRY(read_comment(tables, (uint64_t)tables->comments.items[i]));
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

quern_error *pprof_read(const struct reading *reading)
{
    SCOPED(tables_free) struct tables tables = {reading};
    reading->profile->shape = SHAPE_STACKS;
    TRY(held_read(&tables.held, reading->input, reading->workers));
    tables.file = bytes_span(&tables.held.bytes);
    quern_error *error = input_explain(reading->input, tables_find(&tables));
    // Go writes its strings last, so a cut file has nothing to salvage.
    if (error && !tables.strings.count)
        return error;
    TRY(reading_salvage(reading, error));
    TRY(tables_prepare(&tables));
    TRY(read_events(&tables));
    TRY(read_remarks(&tables));
    TRY(tables_look_up_nameless(&tables));
    TRY(tables_read_samples(&tables));
    if ((error = tables_check(&tables)))
        return reading_salvage(reading, error);
    if (tables.drop.code)
        TRY(stacks_drop_unused(reading->profile));
    return tables.keeps_mappings ? tables_finish_mappings(&tables) : NULL;
}
