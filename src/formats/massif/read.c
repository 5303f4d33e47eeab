// After a header come snapshots, each a line for every field and perhaps a tree in preorder:
//
//     n1: 600 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
//      n0: 600 0x4001562: main (shop.c:84)
//
// An execution tree has the same layout, but each of its snapshots is another event of one moment.
#include "formats/massif/massif.h"
#include "formats/massif/snapshots.h"
#include "io/lines.h"

/// Valgrind stops at 500 calls, to which inlined ones add.
enum { DEEPEST = 5000, MILLISECONDS_PER_SECOND = 1000 };

static const struct {
    const char *word;
    enum memory_event event;
} execution_trees[] = {{"curB", INUSE_BYTES},  {"curBk", INUSE_COUNT},  {"totB", ALLOC_BYTES},
                       {"totBk", ALLOC_COUNT}, {"totFdB", FREED_BYTES}, {"totFdBk", FREED_COUNT}};

struct open_node {
    uint32_t node;
    uint64_t children; ///< That are yet to come.
};

struct reader {
    const struct reading *reading;
    struct lines lines;
    struct traces traces;
    struct snapshots snapshots;
    struct pool texts;  ///< Of the sites.
    byte_array waiting; ///< A line for each node that has no site yet.
    struct snapshot snapshot;
    ARRAY(struct open_node) path;
    size_t measure; ///< Of this tree, in `execution_trees`; past their end for a snapshot's.
    struct massif_tree measures[COUNT_OF(execution_trees)];
    bool has_tree, has_measures;
};

static void reader_free(struct reader *reader)
{
    traces_free(&reader->traces);
    snapshots_free(&reader->snapshots);
    pool_free(&reader->texts);
    array_free(&reader->waiting);
    array_free(&reader->snapshot.tree.nodes);
    array_free(&reader->path);
    for (size_t i = 0; i < COUNT_OF(reader->measures); i++)
        array_free(&reader->measures[i].nodes);
}

static bool parse_time_unit(struct span line, enum time_axis *axis)
{
    if (!span_take(&line, SPAN("time_unit:")))
        return false;
    line = span_trim_start(line);
    *axis = span_is(line, "i") ? AXIS_INSTRUCTIONS : span_is(line, "B") ? AXIS_BYTES : AXIS_TIME;
    return *axis != AXIS_TIME || span_is(line, "ms");
}

bool massif_detect(struct input *input)
{
    struct span line;
    enum time_axis axis;
    bool has_command = false;
    for (size_t offset = 0; peek_filled_line(input, &offset, &line) && line.data[0] != '#';) {
        if (has_command && parse_time_unit(line, &axis))
            return true;
        has_command |= span_starts_with(line, SPAN("cmd:"));
        if (!has_command && !span_starts_with(line, SPAN("desc:")))
            break;
    }
    return false;
}

static quern_error *start_clock(struct clock *clock, enum time_axis axis)
{
    if (axis != AXIS_TIME && clock->settings->ranges.count)
        return error_new("it counts its time in %s, so it has no ranges; record it with "
                         "--time-unit=ms",
                         time_axis_unit(axis));
    return clock_begin_heap(
        clock, axis == AXIS_TIME ? MILLISECONDS_PER_SECOND : NANOSECONDS_PER_SECOND, axis);
}

/// The command may span lines.
static quern_error *read_header(struct reader *reader)
{
    quern_profile *profile = reader->reading->profile;
    SCOPED(array_free) byte_array command = {0};
    enum time_axis axis;
    for (struct span line; lines_next_filled(&reader->lines, &line);) {
        if (command.count && parse_time_unit(line, &axis)) {
            TRY(build_text(profile, span_trim(bytes_span(&command)), &profile->origin.command));
            return start_clock(reader->reading->clock, axis);
        }
        if (command.count || span_take(&line, SPAN("cmd:"))) {
            TRY(array_push(&command, ' '));
            TRY(bytes_append(&command, line));
            TRY(reading_check_held(reader->reading, command.count));
        } else if (!span_take(&line, SPAN("desc:"))) {
            return error_damage("expected 'desc:' or 'cmd:', as a file of Massif starts");
        } else if (!span_is(span_trim(line), "(none)")) {
            TRY(build_description(profile, "%.*s", SPAN_ARGS(span_trim(line))));
        }
    }
    return error_damage("the file ends before 'time_unit:'");
}

/// The line is empty at the end. A '#' within a line is no comment, as in "{lambda()#1}".
static quern_error *next_line(struct reader *reader, struct span *line)
{
    do {
        if (!lines_next_filled(&reader->lines, line))
            *line = SPAN("");
    } while (line->size && line->data[0] == '#');
    return lines_check_end(&reader->lines);
}

static quern_error *next_needed_line(struct reader *reader, struct span *line)
{
    TRY(next_line(reader, line));
    return line->size ? NULL : error_damage("the file ends within a snapshot");
}

static quern_error *read_field(struct reader *reader, const char *key, int64_t *value)
{
    struct span line;
    uint64_t number;
    TRY(next_needed_line(reader, &line));
    if (!span_take(&line, span_of(key)) || !span_to_u64(line, &number) || number >= INT64_MAX)
        return error_damage("expected '%s' and a number", key);
    *value = (int64_t)number;
    return NULL;
}

static quern_error *read_root(struct reader *reader, struct span text)
{
    struct span rest = text, word = span_take_word(&rest);
    for (reader->measure = 0; reader->measure < COUNT_OF(execution_trees); reader->measure++)
        if (span_is(word, execution_trees[reader->measure].word))
            break;
    bool is_measure = reader->measure < COUNT_OF(execution_trees);
    if (reader->has_tree && is_measure != reader->has_measures)
        return error_damage("this tree is of another kind than the first");
    reader->has_measures = is_measure;
    if (is_measure)
        return clock_stop(reader->reading->clock, "an execution tree has no time");
    return reader->has_tree ? NULL
                            : snapshots_start(&reader->snapshots,
                                              span_starts_with(text, SPAN("(page allocation")));
}

static bool is_below_threshold(struct span text)
{
    return span_take(&text, SPAN("in ")) && span_take_digits(&text).size &&
           span_starts_with(text, SPAN(" place"));
}

/// Gives the last nodes their sites.
static quern_error *find_sites(struct reader *reader)
{
    struct massif_tree *tree = &reader->snapshot.tree;
    struct span texts[POOL_BATCH] = {0}, rest = bytes_span(&reader->waiting);
    uint32_t ids[POOL_BATCH];
    size_t count = 0;
    while (rest.size)
        texts[count++] = span_take_until(&rest, '\n');
    reader->waiting.count = 0;
    TRY(pool_intern_all(&reader->texts, texts, count, ids));
    for (size_t i = 0; i < count; i++) {
        tree->nodes.items[tree->nodes.count - count + i].site = ids[i] - 1;
        if (ids[i] <= reader->traces.sites.count)
            continue;
        TRY(traces_add_valgrind_frame(&reader->traces, texts[i]));
        TRY(traces_end_site(&reader->traces));
    }
    return NULL;
}

static quern_error *hang_node(struct reader *reader, struct span text, struct massif_node *node)
{
    struct massif_tree *tree = &reader->snapshot.tree;
    struct open_node *parent = &array_last(&reader->path);
    parent->children--;
    node->parent = parent->node;
    if ((tree->nodes.items[node->parent].bytes -= node->bytes) < 0)
        return error_damage("the children have more bytes than their parent");
    if (is_below_threshold(text)) {
        tree->is_cut |= node->bytes > 0;
        text = SPAN("[below threshold]");
    }
    TRY(bytes_append(&reader->waiting, text.size ? text : SPAN("???")));
    return array_push(&reader->waiting, '\n');
}

static quern_error *read_node(struct reader *reader)
{
    struct massif_tree *tree = &reader->snapshot.tree;
    struct span text;
    uint64_t children, bytes;
    TRY(next_needed_line(reader, &text));
    text = span_trim_start(text);
    if (!span_take(&text, SPAN("n")) || !span_take_u64(&text, &children) ||
        !span_take(&text, SPAN(": ")) || !span_to_u64(span_take_word(&text), &bytes) ||
        bytes > INT64_MAX)
        return error_damage("expected a node of the tree, as in 'n0: 8 0x401000: main (a.c:1)'");
    if (reader->path.count == DEEPEST)
        return error_new("the tree is more than %d frames deep", DEEPEST);
    struct massif_node node = {.bytes = (int64_t)bytes};
    text = span_trim_start(text);
    if (!reader->path.count)
        tree->bytes = node.bytes;
    TRY(reader->path.count ? hang_node(reader, text, &node) : read_root(reader, text));
    TRY(array_push(&reader->path, (struct open_node){(uint32_t)tree->nodes.count, children}));
    TRY(array_push(&tree->nodes, node));
    while (reader->path.count && !array_last(&reader->path).children)
        reader->path.count--;
    if (!reader->path.count || tree->nodes.count % POOL_BATCH == 0)
        TRY(find_sites(reader));
    // The peak and the last tree may be as large.
    return traces_check_held(&reader->traces, 3 * array_bytes(&tree->nodes) +
                                                  pool_bytes(&reader->texts) +
                                                  reader->waiting.count);
}

static quern_error *read_tree(struct reader *reader)
{
    struct massif_tree *tree = &reader->snapshot.tree;
    tree->nodes.count = 0;
    tree->is_cut = false;
    do
        TRY(read_node(reader));
    while (reader->path.count);
    reader->has_tree = true;
    if (!reader->has_measures)
        return NULL;
    if (reader->measures[reader->measure].nodes.count)
        return error_damage("this is the second tree of %s", execution_trees[reader->measure].word);
    reader->measures[reader->measure] = *tree;
    *tree = (struct massif_tree){0};
    return NULL;
}

static quern_error *read_snapshot(struct reader *reader)
{
    struct heap_state *state = &reader->snapshot.state;
    struct span kind;
    int64_t time = 0;
    TRY(read_field(reader, "time=", &time));
    // A wall clock may be set back.
    state->time = MAX(state->time, time);
    state->until = state->time + 1;
    TRY(read_field(reader, "mem_heap_B=", &state->size));
    TRY(read_field(reader, "mem_heap_extra_B=", &state->overhead));
    TRY(read_field(reader, "mem_stacks_B=", &state->stack_size));
    TRY(next_needed_line(reader, &kind));
    state->lacks_stacks = span_is(kind, "heap_tree=empty");
    state->is_marked = span_is(kind, "heap_tree=peak");
    if (!state->lacks_stacks && !state->is_marked && !span_is(kind, "heap_tree=detailed"))
        return error_damage("expected 'heap_tree=' and empty, detailed or peak");
    if (!state->lacks_stacks)
        TRY(read_tree(reader));
    return reader->has_measures ? NULL : snapshots_add(&reader->snapshots, &reader->snapshot);
}

static quern_error *read_lines(struct reader *reader)
{
    TRY(read_header(reader));
    for (;;) {
        struct span line;
        TRY(next_line(reader, &line));
        if (!line.size)
            return NULL;
        if (!span_starts_with(line, SPAN("snapshot=")))
            return error_damage("expected 'snapshot='");
        TRY(read_snapshot(reader));
    }
}

static quern_error *add_measures(struct reader *reader)
{
    unsigned events = 0;
    for (size_t i = 0; i < COUNT_OF(execution_trees); i++)
        events |= reader->measures[i].nodes.count ? ONE_EVENT(execution_trees[i].event) : 0;
    TRY(traces_add_events(&reader->traces, events));
    for (size_t i = 0; i < COUNT_OF(execution_trees); i++)
        TRY(massif_add_tree(&reader->traces, &reader->measures[i], execution_trees[i].event));
    return traces_finish(&reader->traces, NULL);
}

quern_error *massif_read(const struct reading *reading)
{
    SCOPED(reader_free)
    struct reader reader = {
        reading, {reading->input}, {reading}, .snapshot.state.is_snapshot = true};
    reader.snapshots.traces = &reader.traces;
    quern_error *error = lines_error(&reader.lines, read_lines(&reader));
    TRY(reading_salvage_if(reading, reader.has_tree, error));
    if (!reader.has_tree)
        return error_new("no snapshot has a tree of allocations; record with --detailed-freq=1");
    return reader.has_measures ? add_measures(&reader) : snapshots_finish(&reader.snapshots);
}
