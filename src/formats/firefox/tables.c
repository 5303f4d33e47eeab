// A processed table is an object of columns. A Gecko table is rows, and a schema that gives each
// column's position in them:
//
//     {"frame": [0, 1], "prefix": [null, 0], "length": 2}
//     {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [0, 1]]}
#include "formats/firefox/tables.h"

enum { MOST_POSITIONS = 32, ROWS_PER_BATCH = 1 << 16 };

static const char *const table_names[TABLES] = {"samples",   "stackTable",    "frameTable",
                                                "funcTable", "resourceTable", "sources"};

static const struct {
    enum table_id table;
    const char *name;
} columns[COLUMNS] = {
    [SAMPLE_STACK] = {SAMPLES, "stack"},
    [SAMPLE_TIME] = {SAMPLES, "time"},
    [SAMPLE_TIME_DELTA] = {SAMPLES, "timeDeltas"},
    [SAMPLE_WEIGHT] = {SAMPLES, "weight"},
    [SAMPLE_CPU] = {SAMPLES, "threadCPUDelta"},
    [STACK_FRAME] = {STACK_TABLE, "frame"},
    [STACK_PREFIX] = {STACK_TABLE, "prefix"},
    [STACK_PREFIX_OFFSET] = {STACK_TABLE, "prefixOffset"},
    [FRAME_FUNCTION] = {FRAME_TABLE, "func"},
    [FRAME_LOCATION] = {FRAME_TABLE, "location"},
    [FRAME_LIBRARY] = {FRAME_TABLE, "lib"},
    [FRAME_ADDRESS] = {FRAME_TABLE, "address"},
    [FRAME_LINE] = {FRAME_TABLE, "line"},
    [FRAME_INLINE_DEPTH] = {FRAME_TABLE, "inlineDepth"},
    [FRAME_FLAGS] = {FRAME_TABLE, "flags"},
    [FUNCTION_NAME] = {FUNCTION_TABLE, "name"},
    [FUNCTION_FILE] = {FUNCTION_TABLE, "fileName"},
    [FUNCTION_SOURCE] = {FUNCTION_TABLE, "source"},
    [FUNCTION_RESOURCE] = {FUNCTION_TABLE, "resource"},
    [FUNCTION_FLAGS] = {FUNCTION_TABLE, "flags"},
    [RESOURCE_LIBRARY] = {RESOURCES, "lib"},
    [RESOURCE_NAME] = {RESOURCES, "name"},
    [RESOURCE_TYPE] = {RESOURCES, "type"},
    [SOURCE_FILE] = {SOURCES, "filename"},
};

enum table_id table_of_column(enum column_id column)
{
    return columns[column].table;
}

const char *column_name(enum column_id column)
{
    return columns[column].name;
}

struct table_reader {
    struct document *document;
    struct tables *tables;
    enum table_id table;
    struct firefox_thread *thread;
    struct doubt *doubt;
    cost_array by_position[MOST_POSITIONS];
    size_t rows;
    size_t positions[COLUMNS]; ///< Plus one.
    bool has_schema, has_rows;
};

static void table_reader_free(struct table_reader *reader)
{
    for (size_t i = 0; i < MOST_POSITIONS; i++)
        array_free(&reader->by_position[i]);
}

static enum table_id named_table(const struct pull *pull)
{
    enum table_id table = 0;
    while (table < TABLES && !pull_key_is(pull, table_names[table]))
        table++;
    return table;
}

static enum column_id named_column(const struct pull *pull, enum table_id table)
{
    enum column_id id = 0;
    while (id < COLUMNS && (columns[id].table != table || !pull_key_is(pull, columns[id].name)))
        id++;
    return id;
}

bool names_table(const struct pull *pull)
{
    return named_table(pull) < TABLES || pull_key_is(pull, "stringArray") ||
           pull_key_is(pull, "stringTable");
}

static int64_t read_cell(struct pull *pull)
{
    struct span text = pull_text(pull);
    int64_t value;
    if (scaled_number(text, FROM_MILLISECONDS, &value))
        return value;
    return span_is(text, "null") ? CELL_NULL : CELL_BAD;
}

static quern_error *read_column(struct table_reader *reader, enum column_id id)
{
    struct pull *pull = &reader->document->pull;
    cost_array *column = &reader->tables->columns[id];
    column->count = 0;
    reader->tables->has_column[id] = document_enter(reader->document, '[', reader->doubt);
    while (reader->tables->has_column[id] && pull_item(pull))
        TRY(pull_push(pull, column, read_cell(pull)));
    return NULL;
}

static void read_schema(struct table_reader *reader)
{
    struct pull *pull = &reader->document->pull;
    reader->has_schema = document_enter(reader->document, '{', reader->doubt);
    while (reader->has_schema && pull_member(pull)) {
        enum column_id id = named_column(pull, reader->table);
        if (id == COLUMNS) {
            pull_skip(pull);
            continue;
        }
        struct place place = pull_place(pull);
        int64_t position = document_count(reader->document, reader->doubt);
        if (position < MOST_POSITIONS)
            reader->positions[id] = (size_t)position + 1;
        else
            doubt_raise(reader->doubt, place, "no table has so many columns");
    }
}

static quern_error *pad(struct pull *pull, cost_array *column, size_t rows)
{
    while (column->count < rows)
        TRY(pull_push(pull, column, CELL_NULL));
    return NULL;
}

/// Moves the rows that were read into the columns that the schema names.
static quern_error *name_columns(struct table_reader *reader)
{
    struct pull *pull = &reader->document->pull;
    for (enum column_id id = 0; id < COLUMNS; id++) {
        if (!reader->positions[id])
            continue;
        cost_array *column = &reader->tables->columns[id];
        column->count = 0;
        reader->tables->has_column[id] = true;
        TRY(array_append(column, &reader->by_position[reader->positions[id] - 1]));
        pull->held += array_bytes(column);
        TRY(pad(pull, column, reader->rows));
    }
    for (size_t i = 0; i < MOST_POSITIONS; i++) {
        pull->held -= array_bytes(&reader->by_position[i]);
        reader->by_position[i].count = 0;
    }
    reader->tables->facts[reader->table].length = (int64_t)reader->rows;
    reader->rows = 0;
    return NULL;
}

static int64_t cell_or(const struct tables *tables, enum column_id id, size_t row, int64_t absent)
{
    return tables->has_column[id] && tables->columns[id].items[row] != CELL_NULL
               ? tables->columns[id].items[row]
               : absent;
}

static quern_error *keep_sample(struct table_reader *reader, struct firefox_sample sample)
{
    struct firefox_thread *thread = reader->thread;
    uint32_t id = (uint32_t)thread->samples.count;
    if (!clock_is_wanted(reader->document->reading->clock))
        TRY(set_intern(&thread->summed_stacks, &sample.stack, &id));
    if (id == thread->samples.count)
        return pull_push(&reader->document->pull, &thread->samples, sample);
    TRY(cost_add(&thread->samples.items[id].weight, sample.weight));
    return cost_add(&thread->samples.items[id].cpu, sample.cpu);
}

static quern_error *take_sample(struct table_reader *reader, size_t row)
{
    const struct tables *tables = reader->tables;
    struct firefox_thread *thread = reader->thread;
    int64_t stack = cell_or(tables, SAMPLE_STACK, row, -CELL_UNIT),
            delta = cell_or(tables, SAMPLE_TIME_DELTA, row, 0),
            cpu = cell_or(tables, SAMPLE_CPU, row, CELL_BAD);
    struct firefox_sample sample = {(uint32_t)MIN((uint64_t)(stack / CELL_UNIT), NO_INDEX),
                                    cell_or(tables, SAMPLE_TIME, row, CELL_NULL),
                                    cell_or(tables, SAMPLE_WEIGHT, row, CELL_UNIT),
                                    cpu == CELL_BAD ? 0 : cpu};
    if (stack == CELL_BAD || delta == CELL_BAD || sample.time == CELL_BAD ||
        sample.weight == CELL_BAD || __builtin_add_overflow(thread->time, delta, &thread->time)) {
        doubt_raise(reader->doubt, tables->facts[SAMPLES].place,
                    "a sample has a value that is no number, or too large");
        return NULL;
    }
    if (!tables->has_column[SAMPLE_TIME] && tables->has_column[SAMPLE_TIME_DELTA])
        sample.time = thread->time;
    thread->has_cpu |= cpu != CELL_BAD;
    return stack == -CELL_UNIT ? NULL : keep_sample(reader, sample);
}

/// Empties the columns of the samples.
static quern_error *take_samples(struct table_reader *reader)
{
    struct tables *tables = reader->tables;
    struct table_facts facts = tables->facts[SAMPLES];
    size_t rows = facts.length < 0 ? tables->columns[SAMPLE_STACK].count : (size_t)facts.length;
    bool is_sound = !rows || tables->has_column[SAMPLE_STACK];
    for (enum column_id id = 0; columns[id].table == SAMPLES; id++)
        is_sound &= !tables->has_column[id] || tables->columns[id].count >= rows;
    if (!is_sound)
        doubt_raise(reader->doubt, facts.place, "a column of the samples is missing or too short");
    for (size_t row = 0; row < rows && is_sound; row++)
        TRY(take_sample(reader, row));
    for (enum column_id id = 0; columns[id].table == SAMPLES; id++) {
        reader->document->pull.held -= array_bytes(&tables->columns[id]);
        array_free(&tables->columns[id]);
    }
    return NULL;
}

static quern_error *read_row(struct table_reader *reader)
{
    struct pull *pull = &reader->document->pull;
    if (!document_enter(reader->document, '[', reader->doubt))
        return NULL;
    for (size_t position = 0; pull_item(pull); position++) {
        int64_t cell = read_cell(pull);
        if (position >= MOST_POSITIONS || cell == CELL_NULL)
            continue;
        TRY(pad(pull, &reader->by_position[position], reader->rows));
        TRY(pull_push(pull, &reader->by_position[position], cell));
    }
    if (++reader->rows < ROWS_PER_BATCH || reader->table != SAMPLES || !reader->has_schema)
        return NULL;
    TRY(name_columns(reader));
    return take_samples(reader);
}

static quern_error *read_table_part(struct table_reader *reader)
{
    struct document *document = reader->document;
    struct pull *pull = &document->pull;
    enum column_id id = named_column(pull, reader->table);
    if (id < COLUMNS)
        return read_column(reader, id);
    if (reader->table == SAMPLES && pull_key_is(pull, "weightType"))
        return document_word(document, &reader->thread->weight_type);
    if (pull_key_is(pull, "length")) {
        reader->tables->facts[reader->table].length = document_count(document, reader->doubt);
    } else if (pull_key_is(pull, "schema")) {
        read_schema(reader);
    } else if (pull_key_is(pull, "data")) {
        reader->has_rows = document_enter(document, '[', reader->doubt);
        while (reader->has_rows && pull_item(pull))
            TRY(read_row(reader));
    } else {
        pull_skip(pull);
    }
    return NULL;
}

static quern_error *read_strings(struct document *document, struct tables *tables,
                                 struct doubt *doubt)
{
    struct pull *pull = &document->pull;
    tables->strings.count = 0;
    for (bool is_open = document_enter(document, '[', doubt); is_open && pull_item(pull);) {
        TRY(pull_push(pull, &tables->strings, 0));
        TRY(document_word(document, &array_last(&tables->strings)));
    }
    tables->has_strings = !pull->has_failed;
    return NULL;
}

quern_error *read_table_member(struct document *document, struct tables *tables,
                               struct firefox_thread *thread, struct doubt *doubt)
{
    struct pull *pull = &document->pull;
    enum table_id table = named_table(pull);
    if (table == TABLES)
        return read_strings(document, tables, doubt);
    if (table == SAMPLES && !thread) {
        pull_skip(pull);
        return NULL;
    }
    SCOPED(table_reader_free) struct table_reader reader = {document, tables, table, thread, doubt};
    tables->facts[table] = (struct table_facts){.length = -1, .place = pull_place(pull)};
    for (bool is_open = document_enter(document, '{', doubt); is_open && pull_member(pull);)
        TRY(read_table_part(&reader));
    if (pull->has_failed)
        return NULL;
    tables->facts[table].is_whole = true;
    if (reader.has_rows)
        TRY(name_columns(&reader));
    return table == SAMPLES ? take_samples(&reader) : NULL;
}

void firefox_tables_free(struct tables *tables)
{
    for (size_t i = 0; i < COLUMNS; i++)
        array_free(&tables->columns[i]);
    array_free(&tables->strings);
}
