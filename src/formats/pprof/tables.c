// A sample names locations, a location names a function for each of its inlined lines, and a
// function names strings. A location becomes a range of frames when a sample first names it. Those
// that no sample names are only checked, at the end, and add nothing to the profile.
#include "formats/pprof/tables.h"

#include "model/builder.h"

#define BIT(number) (1U << (number))

/// Strings, messages and types take far more memory here than in the file.
enum { MOST_ENTRIES = 1 << 24 };

quern_error *tables_damage(const struct tables *tables, const char *at, const char *what)
{
    return input_error_at_byte(tables->reading->input, (uint64_t)(at - tables->file.data),
                               error_damage("%s", what));
}

quern_error *read_numbers(const struct tables *tables, struct span message, unsigned last,
                          unsigned messages, uint64_t numbers[MOST_FIELDS])
{
    memset(numbers, 0, (last + 1) * sizeof *numbers);
    for (struct field field; message.size;) {
        const char *at = message.data;
        if (!take_field(&message, &field))
            return tables_damage(tables, at, "this field runs past the end of its message");
        if (field.number > last)
            continue;
        if (field.type != (messages & BIT(field.number) ? WIRE_BYTES : WIRE_NUMBER))
            return tables_damage(tables, at, "this field has the wrong wire type");
        numbers[field.number] = field.value;
    }
    return NULL;
}

static quern_error *add_message(struct tables *tables, struct id_table *table, struct span message,
                                unsigned last, unsigned messages)
{
    uint64_t numbers[MOST_FIELDS];
    uint32_t place;
    TRY(read_numbers(tables, message, last, messages, numbers));
    if (!numbers[FIELD_ID] || set_find(&table->ids, &numbers[FIELD_ID]) != NO_INDEX)
        return tables_damage(
            tables, message.data,
            "this id is 0 or was given before; if files were joined, name them one by one");
    TRY(set_intern(&table->ids, &numbers[FIELD_ID], &place));
    struct message known = {message};
    memcpy(known.numbers, numbers, sizeof known.numbers);
    return array_push(&table->messages, known);
}

static quern_error *add_comments(struct tables *tables, struct field field)
{
    if (field.type == WIRE_NUMBER)
        return array_push(&tables->comments, (int64_t)field.value);
    for (uint64_t index; field.bytes.size && tables->comments.count <= MOST_ENTRIES;) {
        if (field.type != WIRE_BYTES || !take_varint(&field.bytes, &index))
            return tables_damage(tables, field.bytes.data, "this is no list of comments");
        TRY(array_push(&tables->comments, (int64_t)index));
    }
    return NULL;
}

static quern_error *add_field(struct tables *tables, const struct field *field, const char *at)
{
    bool is_message = field->number <= PROFILE_STRING || field->number == PROFILE_PERIOD_TYPE;
    if (field->number == PROFILE_COMMENT)
        return add_comments(tables, *field);
    if (field->type != (is_message ? WIRE_BYTES : WIRE_NUMBER))
        return tables_damage(tables, at, "this field has the wrong wire type");
    switch (field->number) {
    case PROFILE_SAMPLE_TYPE:
        return array_push(&tables->types, field->bytes);
    case PROFILE_MAPPING:
        return add_message(tables, &tables->mappings, field->bytes, MAPPING_HAS_INLINED, 0);
    case PROFILE_LOCATION:
        return add_message(tables, &tables->locations, field->bytes, LOCATION_IS_FOLDED,
                           BIT(LOCATION_LINE));
    case PROFILE_FUNCTION:
        return add_message(tables, &tables->functions, field->bytes, FUNCTION_START, 0);
    case PROFILE_STRING:
        if (!tables->strings.count && field->bytes.size)
            return tables_damage(tables, at, "the first string is not empty");
        return array_push(&tables->strings, field->bytes);
    case PROFILE_PERIOD_TYPE:
        tables->period_type = field->bytes;
        return NULL;
    default:
        if (field->number == PROFILE_TIME && tables->numbers[PROFILE_TIME])
            return tables_damage(
                tables, at,
                "a second profile starts here; if files were joined, name them one by one");
        tables->numbers[field->number] = field->value;
        return NULL;
    }
}

quern_error *tables_find(struct tables *tables)
{
    struct field field;
    for (struct span rest = tables->file; rest.size;) {
        const char *at = rest.data;
        quern_error *error = NULL;
        if (!take_field(&rest, &field))
            error = tables_damage(tables, at, "no whole field starts here");
        else if (field.number <= PROFILE_DOCUMENTATION)
            error = add_field(tables, &field, at);
        if (!error && (tables->types.count > MAX_EVENTS ||
                       MAX(tables->strings.count, tables->comments.count) > MOST_ENTRIES))
            error = error_new("there are more than %d sample types, or more than 2^24 strings",
                              MAX_EVENTS);
        if (error) {
            tables->file = span_between(tables->file.data, at);
            return error;
        }
    }
    return NULL;
}

static quern_error *check_string(const struct tables *tables, uint64_t index, const char *at)
{
    return index < tables->strings.count
               ? NULL
               : tables_damage(tables, at, "this refers to a string that the file lacks");
}

quern_error *tables_string(struct tables *tables, uint64_t index, const char *at, uint32_t *id)
{
    TRY(check_string(tables, index, at));
    if (!tables->string_ids.items[index])
        TRY(build_text(tables->reading->profile, tables->strings.items[index],
                       &tables->string_ids.items[index]));
    *id = tables->string_ids.items[index];
    return NULL;
}

static quern_error *find_message(const struct tables *tables, const struct id_table *table,
                                 uint64_t id, const char *at, uint32_t *place)
{
    *place = set_find(&table->ids, &id);
    return *place != NO_INDEX
               ? NULL
               : tables_damage(tables, at,
                               table == &tables->functions
                                   ? "this refers to a function that the file lacks"
                                   : "this refers to a location that the file lacks");
}

/// The name as pprof's drop_frames sees it: without a leading dot and without parameters.
static struct span short_name(struct span name)
{
    span_take(&name, SPAN("."));
    for (struct span rest = name; rest.size;) {
        if (span_take(&rest, SPAN("(anonymous namespace)")) || span_take(&rest, SPAN("operator()")))
            continue;
        if (rest.data[0] == '(')
            return span_between(name.data, rest.data);
        rest = span_from(rest, 1);
    }
    return name;
}

static quern_error *add_frame(struct tables *tables, struct function function,
                              struct location location)
{
    quern_profile *profile = tables->reading->profile;
    uint32_t id;
    if (!function.name)
        TRY(build_nameless(profile, profile_text(profile, function.object), &function.name));
    TRY(build_function(profile, function, &location.function));
    TRY(build_location(profile, location, &id));
    if (tables->drop.code && id >= tables->is_dropped.count) {
        bool drops, keeps = false;
        TRY(pattern_match(&tables->drop, short_name(profile_text(profile, function.name)), &drops));
        if (tables->keep.code)
            TRY(pattern_match(&tables->keep, short_name(profile_text(profile, function.name)),
                              &keeps));
        TRY(array_resize(&tables->is_dropped, (size_t)id + 1));
        tables->is_dropped.items[id] = drops && !keeps;
    }
    return array_push(&tables->frames, id);
}

static quern_error *read_line(struct tables *tables, struct span message, struct function *function,
                              struct location *location)
{
    uint64_t line[MOST_FIELDS];
    uint32_t place;
    TRY(read_numbers(tables, message, LINE_COLUMN, 0, line));
    TRY(find_message(tables, &tables->functions, line[LINE_FUNCTION], message.data, &place));
    const uint64_t *numbers = tables->functions.messages.items[place].numbers;
    message = tables->functions.messages.items[place].bytes;
    TRY(tables_string(tables, numbers[FUNCTION_NAME], message.data, &function->name));
    if (!function->name)
        TRY(tables_string(tables, numbers[FUNCTION_SYSTEM_NAME], message.data, &function->name));
    TRY(tables_string(tables, numbers[FUNCTION_FILE], message.data, &function->file));
    *location = (struct location){
        .file = function->file,
        .line = line[LINE_NUMBER] <= UINT32_MAX ? (uint32_t)line[LINE_NUMBER] : 0};
    return NULL;
}

/// Checks a location, and with `builds` appends its frames, innermost first.
static quern_error *read_location(struct tables *tables, struct span message, bool builds)
{
    uint64_t numbers[MOST_FIELDS];
    struct function function = {0};
    struct location location = {0};
    TRY(read_numbers(tables, message, LOCATION_IS_FOLDED, BIT(LOCATION_LINE), numbers));
    uint32_t mapping = set_find(&tables->mappings.ids, &numbers[LOCATION_MAPPING]);
    if (mapping != NO_INDEX) {
        const struct message *known = &tables->mappings.messages.items[mapping];
        TRY(tables_string(tables, known->numbers[MAPPING_FILE], known->bytes.data,
                          &function.object));
    }
    size_t first = tables->frames.count;
    for (struct field field; take_field(&message, &field);) {
        if (field.number != LOCATION_LINE)
            continue;
        TRY(read_line(tables, field.bytes, &function, &location));
        if (builds)
            TRY(add_frame(tables, function, location));
    }
    return builds && tables->frames.count == first ? add_frame(tables, function, location) : NULL;
}

quern_error *tables_location(struct tables *tables, uint64_t id, const char *at,
                             struct frame_range *range)
{
    uint32_t place;
    TRY(find_message(tables, &tables->locations, id, at, &place));
    struct frame_range *known = &tables->ranges.items[place];
    if (!known->count) {
        known->first = (uint32_t)tables->frames.count;
        TRY(read_location(tables, tables->locations.messages.items[place].bytes, true));
        known->count = (uint32_t)tables->frames.count - known->first;
    }
    if (known->count == 1 && id < tables->single_frames.count)
        tables->single_frames.items[id] = tables->frames.items[known->first] + 1;
    *range = *known;
    return NULL;
}

static quern_error *check_strings(const struct tables *tables, const struct id_table *table,
                                  unsigned first_string, unsigned last_string)
{
    for (size_t i = 0; i < table->messages.count; i++) {
        const struct message *known = &table->messages.items[i];
        for (unsigned field = first_string; field <= last_string; field++)
            TRY(check_string(tables, known->numbers[field], known->bytes.data));
    }
    return NULL;
}

quern_error *tables_check(struct tables *tables)
{
    TRY(check_strings(tables, &tables->functions, FUNCTION_NAME, FUNCTION_FILE));
    TRY(check_strings(tables, &tables->mappings, MAPPING_FILE, MAPPING_BUILD_ID));
    for (size_t i = 0; i < tables->ranges.count; i++)
        if (!tables->ranges.items[i].count)
            TRY(read_location(tables, tables->locations.messages.items[i].bytes, false));
    return NULL;
}

static quern_error *compile(struct tables *tables, unsigned field, struct pattern *pattern)
{
    SCOPED_ARENA(scratch);
    struct span anchored;
    uint32_t text;
    TRY(tables_string(tables, tables->numbers[field], tables->file.data, &text));
    TRY(arena_format(&scratch, &anchored, "^(%s)$",
                     profile_text(tables->reading->profile, text).data));
    quern_error *error = text ? pattern_compile(pattern, anchored, false) : NULL;
    if (!error || error->kind != ERROR_USAGE)
        return error;
    pattern_free(&tables->drop);
    quern_error *failure =
        warn(&tables->reading->profile->warnings, 1, "%s: no frames are dropped, since %s",
             tables->reading->input->name, error->message);
    quern_error_free(error);
    return failure;
}

quern_error *tables_prepare(struct tables *tables)
{
    TRY(array_resize(&tables->string_ids, tables->strings.count));
    TRY(array_resize(&tables->ranges, tables->locations.messages.count));
    if (!tables->reading->settings->portable)
        TRY(array_resize(&tables->single_frames, tables->ranges.count + 1));
    TRY(compile(tables, PROFILE_DROP_FRAMES, &tables->drop));
    return compile(tables, PROFILE_KEEP_FRAMES, &tables->keep);
}

void tables_free(struct tables *tables)
{
    struct id_table *all[] = {&tables->mappings, &tables->functions, &tables->locations};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        set_free(&all[i]->ids);
        array_free(&all[i]->messages);
    }
    array_free(&tables->strings);
    array_free(&tables->types);
    array_free(&tables->comments);
    array_free(&tables->string_ids);
    array_free(&tables->ranges);
    array_free(&tables->frames);
    array_free(&tables->single_frames);
    pattern_free(&tables->drop);
    pattern_free(&tables->keep);
    array_free(&tables->is_dropped);
}
