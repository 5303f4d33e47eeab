#include "formats/pprof/tables.h"

#include "model/builder.h"

/// A string or a comment takes far more memory here than in the file. Distinct ones cannot be as
/// short as repeated ones, so this refuses no file that lists each only once.
enum { ENTRIES_IN_ANY_FILE = 1 << 24, BYTES_PER_ENTRY = 4 };

static size_t most_entries(const struct tables *tables)
{
    return MAX(ENTRIES_IN_ANY_FILE, tables->file.size / BYTES_PER_ENTRY);
}

quern_error *tables_damage(const struct tables *tables, const char *at, const char *what)
{
    return input_error_at_byte(tables->reading->input, held_offset(&tables->held, at),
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

quern_error *read_own_numbers(const struct tables *tables, struct span message,
                              uint64_t numbers[MOST_FIELDS], bool *is_there)
{
    struct field own;
    *is_there = find_field(message, FIELD_OF_QUERN, &own) && own.type == WIRE_BYTES;
    return read_numbers(tables, *is_there ? own.bytes : SPAN(""), MOST_FIELDS - 1, 0, numbers);
}

static quern_error *add_message(struct tables *tables, struct id_table *table, struct span message,
                                unsigned last, unsigned messages)
{
    uint64_t numbers[MOST_FIELDS];
    uint32_t place;
    TRY(read_numbers(tables, message, last, messages, numbers));
    if (!numbers[FIELD_ID] || dense_set_find(&table->ids, &numbers[FIELD_ID]) != NO_INDEX)
        return tables_damage(
            tables, message.data,
            "this id is 0 or was given before; if files were joined, name them one by one");
    TRY(dense_set_intern(&table->ids, &numbers[FIELD_ID], &place));
    struct message known = {message};
    memcpy(known.numbers, numbers, sizeof known.numbers);
    return array_push(&table->messages, known);
}

static quern_error *add_comments(struct tables *tables, struct field field)
{
    if (field.type == WIRE_NUMBER)
        return array_push(&tables->comments, (int64_t)field.value);
    for (uint64_t index; field.bytes.size && tables->comments.count <= most_entries(tables);) {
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
        else if (field.number == FIELD_OF_QUERN && field.type == WIRE_BYTES)
            tables->remarks = field.bytes;
        if (!error && tables->types.count > MAX_EVENTS)
            error = error_new("there are more than %d sample types; record fewer in one file",
                              MAX_EVENTS);
        if (!error && MAX(tables->strings.count, tables->comments.count) > most_entries(tables))
            error = error_new("there are more than 2^24 strings or comments, with repeats among "
                              "them; 'pprof -proto' writes each only once");
        if (error) {
            tables->file = span_between(tables->file.data, at);
            return error;
        }
    }
    return NULL;
}

quern_error *tables_check_string(const struct tables *tables, uint64_t index, const char *at)
{
    return index < tables->strings.count
               ? NULL
               : tables_damage(tables, at, "this refers to a string that the file lacks");
}

quern_error *tables_string(struct tables *tables, uint64_t index, const char *at, uint32_t *id)
{
    TRY(tables_check_string(tables, index, at));
    if (!tables->string_ids.items[index])
        TRY(build_text(tables->reading->profile, tables->strings.items[index],
                       &tables->string_ids.items[index]));
    *id = tables->string_ids.items[index];
    return NULL;
}

static quern_error *check_strings(const struct tables *tables, const struct id_table *table,
                                  unsigned first_string, unsigned last_string)
{
    for (size_t i = 0; i < table->messages.count; i++) {
        const struct message *known = &table->messages.items[i];
        for (unsigned field = first_string; field <= last_string; field++)
            TRY(tables_check_string(tables, known->numbers[field], known->bytes.data));
    }
    return NULL;
}

quern_error *tables_check(struct tables *tables)
{
    TRY(tables_check_string(tables, tables->numbers[PROFILE_DOCUMENTATION], tables->file.data));
    TRY(check_strings(tables, &tables->functions, FUNCTION_NAME, FUNCTION_FILE));
    TRY(check_strings(tables, &tables->mappings, MAPPING_FILE, MAPPING_BUILD_ID));
    return tables_check_locations(tables);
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
    TRY(array_resize(&tables->name_ids, tables->strings.count));
    TRY(array_resize(&tables->mapping_ids, tables->mappings.messages.count));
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
        dense_set_free(&all[i]->ids);
        array_free(&all[i]->messages);
    }
    array_free(&tables->strings);
    array_free(&tables->types);
    array_free(&tables->comments);
    held_free(&tables->held);
    array_free(&tables->string_ids);
    array_free(&tables->name_ids);
    array_free(&tables->mapping_ids);
    array_free(&tables->demangled);
    array_free(&tables->ranges);
    array_free(&tables->frames);
    array_free(&tables->single_frames);
    pattern_free(&tables->drop);
    pattern_free(&tables->keep);
    array_free(&tables->is_dropped);
    symbolizer_free(&tables->symbolizer);
    set_free(&tables->binaries);
    array_free(&tables->found);
}
