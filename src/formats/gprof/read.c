// Finds the two tables among gprof's explanations. Columns overflow, so rows are split at blanks:
//
//     PERCENT CUMULATIVE SELF [CALLS PER-CALL PER-CALL] NAME     a row of the flat table
//     [INDEX] PERCENT SELF CHILDREN [CALLS[+OWN]] NAME           an entry of the graph
//     [SELF CHILDREN] CALLS[/ALL] NAME                           above it a caller, below a callee
#include "formats/gprof/gprof.h"
#include "io/lines.h"
#include "model/builder.h"

enum { SECONDS = 9 };

enum section { IN_TEXT, IN_FLAT_TABLE, BETWEEN_ENTRIES, AMONG_CALLERS, AMONG_CALLEES };

struct reader {
    const struct reading *reading;
    struct lines lines;
    struct gprof_tables tables;
    enum section section;
    bool follows_blank;
    int64_t cumulative;
    size_t whole_entries, whole_arcs;
};

static void reader_free(struct reader *reader)
{
    array_free(&reader->tables.flat);
    array_free(&reader->tables.entries);
    array_free(&reader->tables.arcs);
}

static struct span without_form_feeds(struct span line)
{
    for (line = span_trim(line); span_take(&line, SPAN("\f"));)
        line = span_trim_start(line);
    return line;
}

static bool starts_with_words(struct span line, const char *words)
{
    for (struct span rest = span_of(words); rest.size;)
        if (!span_equals(span_take_word(&rest), span_take_word(&line)))
            return false;
    return true;
}

bool gprof_detect(struct input *input)
{
    struct span line;
    for (size_t offset = 0; peek_filled_line(input, &offset, &line);) {
        line = without_form_feeds(line);
        if (line.size && line.data[0] != '#')
            return span_is(line, "Flat profile:") || span_is(line, "Call graph") ||
                   span_is(line, "Call graph (explanation follows)") ||
                   span_is(line, "call graph profile:") ||
                   starts_with_words(line, "granularity: each sample") ||
                   starts_with_words(line, "index % time self");
    }
    return false;
}

// Each leaves `rest` as it is if it fails.

static bool take_seconds(struct span *rest, int64_t *nanoseconds)
{
    struct span after = *rest, word = span_take_word(&after);
    int128 value;
    if (!span_find(word, '.') || !span_to_decimal(word, SECONDS, &value) || value > INT64_MAX / 2)
        return false;
    *nanoseconds = (int64_t)value;
    *rest = after;
    return true;
}

/// "N", "N/ALL", or "N+OWN" whose calls to itself count too.
static bool take_calls(struct span *rest, int64_t *calls)
{
    struct span after = *rest, word = span_take_word(&after);
    uint64_t count, other = 0;
    if (!span_take_u64(&word, &count))
        return false;
    bool adds = span_take(&word, SPAN("+"));
    if (((adds || span_take(&word, SPAN("/"))) && !span_take_u64(&word, &other)) || word.size ||
        MAX(count, other) > INT64_MAX / 2)
        return false;
    *calls = (int64_t)(count + (adds ? other : 0));
    *rest = after;
    return true;
}

/// Takes " (FILE:LINE)" or " (FILE:LINE @ ADDRESS)" off the end of a name, and returns the file.
static struct span take_place(struct reader *reader, struct span *name, uint32_t *line)
{
    struct span group;
    if (!span_take_last_group(name, &group))
        return SPAN("");
    const char *at = span_search(group, SPAN(" @ "));
    struct span file = at ? span_between(group.data, at) : group;
    if (span_take_last_number(&file, ":", "", line)) {
        reader->tables.is_by_line |= at != NULL;
        return file;
    }
    *name = span_between(name->data, span_end(group) + 1);
    return SPAN("");
}

static quern_error *add_row(struct reader *reader, gprof_rows *rows, struct gprof_row row,
                            struct span name)
{
    quern_profile *profile = reader->reading->profile;
    uint32_t index;
    name = span_trim(name);
    if (!span_take_last_number(&name, " [", "]", &index))
        span_take_last_number(&name, " (", ")", &index);
    row.is_whole_cycle = span_take_last_number(&name, "<cycle ", " as a whole>", &row.cycle);
    span_take_last_number(&name, " <cycle ", ">", &row.cycle);
    struct span file = take_place(reader, &name, &row.line);
    if (!name.size && !row.is_whole_cycle)
        return error_damage("the row has no name");
    TRY(build_text(profile, name, &row.function.name));
    TRY(build_text(profile, file, &row.function.file));
    TRY(array_push(rows, row));
    return reading_check_held(reader->reading, array_bytes(rows));
}

static quern_error *read_heading(struct reader *reader, struct span line)
{
    struct gprof_tables *tables = &reader->tables;
    struct span rest = line, first = span_take_word(&rest), unit = span_take_word(&rest);
    bool is_flat = span_is(first, "time") && span_equals(unit, span_take_word(&rest)) &&
                   span_is(span_take_word(&rest), "calls"),
         is_graph = span_is(first, "index") && span_search(line, SPAN("called"));
    if (is_flat && !span_is(unit, "seconds"))
        return error_new("its costs are in %.*s, and quern reads gprof's seconds alone",
                         SPAN_ARGS(unit));
    if ((is_flat && tables->has_flat) || (is_graph && tables->has_graph))
        return error_damage("a second report starts here; give each a file of its own");
    tables->has_flat |= is_flat;
    tables->has_graph |= is_graph;
    reader->section = is_flat ? IN_FLAT_TABLE : is_graph ? BETWEEN_ENTRIES : IN_TEXT;
    return NULL;
}

/// The self times are rounded and do not add up, so each is taken from the cumulative ones.
static quern_error *read_flat_row(struct reader *reader, struct span line)
{
    struct gprof_row row = {0};
    struct span rest = line;
    int64_t percent, cumulative, self, self_per_call, total_per_call;
    if (!take_seconds(&rest, &percent) || !take_seconds(&rest, &cumulative) ||
        !take_seconds(&rest, &self))
        return reader->follows_blank ? read_heading(reader, line)
                                     : error_damage("expected a row of the flat profile");
    if (take_calls(&rest, &row.calls) &&
        !(take_seconds(&rest, &self_per_call) && take_seconds(&rest, &total_per_call)))
        return error_damage("expected two times per call after the calls");
    if (cumulative < reader->cumulative)
        return error_damage("the cumulative time goes down");
    row.self = cumulative - reader->cumulative;
    reader->cumulative = cumulative;
    return add_row(reader, &reader->tables.flat, row, rest);
}

static bool take_entry(struct span *rest, struct gprof_row *row)
{
    struct span index = span_take_word(rest);
    uint32_t number;
    if (!span_take_last_number(&index, "[", "]", &number) || index.size ||
        !span_take_word(rest).size || !take_seconds(rest, &row->self) ||
        !take_seconds(rest, &row->children))
        return false;
    take_calls(rest, &row->calls);
    return true;
}

static bool take_arc(struct span *rest, struct gprof_row *row)
{
    return (!take_seconds(rest, &row->self) || take_seconds(rest, &row->children)) &&
           take_calls(rest, &row->calls) && rest->size;
}

static quern_error *read_graph_line(struct reader *reader, struct span line)
{
    struct gprof_tables *tables = &reader->tables;
    struct gprof_row row = {.caller = (uint32_t)reader->whole_entries};
    struct span rest = line;
    enum section section = reader->section;
    if (span_is(line, "<spontaneous>") || span_starts_with(line, SPAN("called/total")))
        return NULL;
    if (span_starts_with(line, SPAN("-----")) && section != AMONG_CALLERS) {
        reader->section = BETWEEN_ENTRIES;
        reader->whole_entries = tables->entries.count;
        reader->whole_arcs = tables->arcs.count;
        return NULL;
    }
    if (section != AMONG_CALLEES && take_entry(&rest, &row)) {
        reader->section = AMONG_CALLEES;
        return add_row(reader, &tables->entries, row, rest);
    }
    rest = line;
    if (!take_arc(&rest, &row))
        return section == BETWEEN_ENTRIES
                   ? read_heading(reader, line)
                   : error_damage("expected a row of the call graph, or the dashes of its entry");
    if (section != AMONG_CALLEES)
        reader->section = AMONG_CALLERS;
    return section != AMONG_CALLEES || array_last(&tables->entries).is_whole_cycle
               ? NULL
               : add_row(reader, &tables->arcs, row, rest);
}

static quern_error *read_lines(struct reader *reader)
{
    for (struct span line; lines_next(&reader->lines, &line); reader->follows_blank = !line.size) {
        line = without_form_feeds(line);
        if (line.size)
            TRY((reader->section == IN_TEXT         ? read_heading
                 : reader->section == IN_FLAT_TABLE ? read_flat_row
                                                    : read_graph_line)(reader, line));
    }
    if (reader->section > BETWEEN_ENTRIES)
        return error_damage("the file ends within an entry of the call graph");
    return reader->tables.has_flat || reader->tables.has_graph
               ? NULL
               : error_damage("the file ends before its first table");
}

quern_error *gprof_read(const struct reading *reading)
{
    SCOPED(reader_free) struct reader reader = {reading, {reading->input}};
    quern_error *error = lines_error(&reader.lines, read_lines(&reader));
    TRY(reading_salvage_if(reading, reader.tables.flat.count || reader.whole_entries, error));
    bool has_graph = !reader.tables.is_by_line;
    reader.tables.entries.count = has_graph ? reader.whole_entries : 0;
    reader.tables.arcs.count = has_graph ? reader.whole_arcs : 0;
    if (reader.tables.is_by_line && !reader.tables.has_flat)
        return error_new("it has only the call graph of 'gprof -l'; add -p, or leave -l out");
    return gprof_build(reading->profile, &reader.tables);
}
