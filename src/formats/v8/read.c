// Collects the members of V8's profiles.
#include "formats/v8/v8.h"

void v8_free(struct v8_profile *v8)
{
    nodes_free(&v8->table);
    array_free(&v8->samples);
    array_free(&v8->deltas);
    array_free(&v8->timestamps);
}

static quern_error *read_frame_member(struct document *document, struct call_node *node,
                                      int first_line)
{
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "functionName"))
        return document_text(document, &node->function.name);
    if (pull_key_is(pull, "url"))
        return document_text(document, &node->function.file);
    if (pull_key_is(pull, "lineNumber"))
        node->line = document_position(document, first_line);
    else if (pull_key_is(pull, "columnNumber"))
        node->column = document_position(document, first_line);
    else
        pull_skip(pull);
    return NULL;
}

static struct line_ticks read_line_ticks(struct document *document)
{
    struct pull *pull = &document->pull;
    struct line_ticks line = {0};
    for (pull_open(pull, '{'); pull_member(pull);) {
        if (pull_key_is(pull, "line"))
            line.line = document_position(document, 1);
        else if (pull_key_is(pull, "ticks"))
            line.ticks = pull_number(pull, 0);
        else
            pull_skip(pull);
    }
    return line;
}

static quern_error *read_position_ticks(struct document *document, struct node_table *table,
                                        struct call_node *node)
{
    bool keeps_lines = document->reading->settings->detail >= DETAIL_LINES;
    node->first_ticks = (uint32_t)table->ticks.count;
    for (pull_open(&document->pull, '['); pull_item(&document->pull);) {
        struct line_ticks line = read_line_ticks(document);
        if (line.ticks < 0)
            return document_damage(document, node->place, "this node has negative ticks");
        if (line.ticks && keeps_lines)
            TRY(table->ticks.count < NO_INDEX ? pull_push(&document->pull, &table->ticks, line)
                                              : error_no_memory());
    }
    node->ticks_count = (uint32_t)table->ticks.count - node->first_ticks;
    return NULL;
}

static quern_error *read_node_member(struct document *document, struct node_table *table,
                                     struct call_node *node)
{
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "positionTicks"))
        return read_position_ticks(document, table, node);
    if (pull_key_is(pull, "id"))
        return document_id(document, &node->id);
    if (pull_key_is(pull, "parent"))
        return document_id(document, &node->parent_id);
    if (pull_key_is(pull, "hitCount")) {
        node->hits = pull_number(pull, 0);
    } else if (pull_key_is(pull, "selfSize")) {
        node->bytes = pull_number(pull, 0);
    } else if (pull_key_is(pull, "callFrame")) {
        for (pull_open(pull, '{'); pull_member(pull);)
            TRY(read_frame_member(document, node, 0));
    } else {
        return read_frame_member(document, node, 1);
    }
    return node->hits < 0 || node->bytes < 0
               ? document_damage(document, node->place, "this node has a negative cost")
               : NULL;
}

static quern_error *read_flat_node(struct document *document, struct node_table *table)
{
    struct pull *pull = &document->pull;
    struct child_link link = {.parent = (uint32_t)table->nodes.count};
    TRY(nodes_open(document, table, NO_INDEX));
    while (pull_member(pull)) {
        if (!pull_key_is(pull, "children")) {
            TRY(read_node_member(document, table, &array_last(&table->nodes)));
            continue;
        }
        for (pull_open(pull, '['); pull_item(pull);) {
            TRY(document_id(document, &link.child_id));
            TRY(pull_push(pull, &table->children, link));
        }
    }
    return NULL;
}

static quern_error *read_nodes(struct document *document, struct v8_profile *v8)
{
    v8->has_nodes = true;
    v8->table.is_whole = false;
    for (pull_open(&document->pull, '['); pull_item(&document->pull);)
        TRY(read_flat_node(document, &v8->table));
    v8->table.is_whole = !document->pull.has_failed;
    return NULL;
}

/// The nested nodes of a heap profile or of the old layout.
static quern_error *read_head(struct document *document, struct v8_profile *v8)
{
    struct pull *pull = &document->pull;
    struct node_table *table = &v8->table;
    uint32_t node = (uint32_t)table->nodes.count;
    v8->has_head = true;
    TRY(nodes_open(document, table, NO_INDEX));
    for (bool in_children = false; node != NO_INDEX;) {
        if (in_children) {
            in_children = false;
            if (pull_item(pull)) {
                TRY(nodes_open(document, table, node));
                node = (uint32_t)table->nodes.count - 1;
            }
        } else if (!pull_member(pull)) {
            node = table->nodes.items[node].parent;
            in_children = true;
        } else if (pull_key_is(pull, "children")) {
            pull_open(pull, '[');
            in_children = true;
        } else {
            v8->has_sizes |= pull_key_is(pull, "selfSize");
            TRY(read_node_member(document, table, &table->nodes.items[node]));
        }
    }
    table->is_whole = !pull->has_failed;
    return NULL;
}

static quern_error *read_sample(struct document *document, struct v8_profile *v8)
{
    if (!v8->samples.count)
        v8->samples_place = pull_place(&document->pull);
    uint32_t id;
    TRY(document_id(document, &id));
    return document->pull.has_failed ? NULL : pull_push(&document->pull, &v8->samples, id);
}

quern_error *v8_read_times(struct pull *pull, cost_array *times)
{
    for (pull_open(pull, '['); pull_item(pull);) {
        int64_t time = pull_number(pull, FROM_MICROSECONDS);
        TRY(pull->has_failed ? pull_check(pull) : pull_push(pull, times, time));
    }
    return NULL;
}

static quern_error *read_bound(struct document *document, uint32_t *word)
{
    uint32_t read;
    TRY(document_word(document, &read));
    if (!document->pull.has_failed)
        *word = read;
    return NULL;
}

quern_error *v8_read_member(struct document *document, struct v8_profile *v8)
{
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "nodes"))
        return read_nodes(document, v8);
    if (pull_key_is(pull, "timeDeltas"))
        return v8_read_times(pull, &v8->deltas);
    if (pull_key_is(pull, "timestamps"))
        return v8_read_times(pull, &v8->timestamps);
    if (pull_key_is(pull, "startTime"))
        return read_bound(document, &v8->start);
    if (pull_key_is(pull, "endTime"))
        return read_bound(document, &v8->end);
    if (pull_key_is(pull, "samples"))
        for (pull_open(pull, '['); pull_item(pull);)
            TRY(read_sample(document, v8));
    else
        pull_skip(pull);
    return NULL;
}

quern_error *v8_append(struct v8_profile *v8, const struct v8_profile *chunk,
                       const cost_array *deltas)
{
    if (!v8->samples.count)
        v8->samples_place = chunk->samples_place;
    for (size_t i = 0; i < chunk->samples.count; i++)
        TRY(array_push(&v8->samples, chunk->samples.items[i]));
    for (size_t i = 0; i < deltas->count; i++)
        TRY(array_push(&v8->deltas, deltas->items[i]));
    return nodes_append(&v8->table, &chunk->table);
}

static bool claims(struct document *document)
{
    struct pull *pull = &document->pull;
    // A heap profile's samples are objects, and add nothing to the sizes of its nodes.
    if (pull_key_is(pull, "samples"))
        return pull_peek_item(pull) != '{';
    return member_opens(pull, "nodes", '[') || member_opens(pull, "head", '{') ||
           pull_key_is(pull, "snapshot") || pull_key_is(pull, "edges") ||
           pull_key_is(pull, "startTime") || pull_key_is(pull, "endTime") ||
           pull_key_is(pull, "timeDeltas") || pull_key_is(pull, "timestamps");
}

/// A list that starts with an id and goes on with a trace's samples must not lose them in silence.
static quern_error *read_top_samples(struct document *document, struct v8_profile *v8)
{
    struct pull *pull = &document->pull;
    if (!document_enter(document, '[', &v8->doubt))
        return NULL;
    while (pull_item(pull)) {
        if (pull_peek(pull) == '{')
            return document_damage(document, pull_place(pull), "expected the id of a node");
        TRY(read_sample(document, v8));
    }
    return NULL;
}

static bool is_heap_snapshot(const struct v8_profile *v8)
{
    return v8->has_snapshot && (v8->has_other_nodes || (v8->has_edges && v8->has_nodes));
}

static quern_error *error_heap_snapshot(void)
{
    return error_new(
        "the format is unknown: this is a V8 heap snapshot, which quern does not read; "
        "record a heap profile with 'node --heap-prof'");
}

/// A snapshot can take gigabytes, so it is refused as soon as it is known.
static quern_error *skip_other_member(struct pull *pull, struct v8_profile *v8)
{
    v8->has_snapshot |= pull_key_is(pull, "snapshot");
    v8->has_edges |= pull_key_is(pull, "edges");
    v8->has_other_nodes |= pull_key_is(pull, "nodes");
    if (is_heap_snapshot(v8))
        return error_heap_snapshot();
    pull_skip(pull);
    return NULL;
}

static bool sees_other_member(struct pull *pull)
{
    if (!pull_key_is(pull, "nodes"))
        return pull_key_is(pull, "snapshot") || pull_key_is(pull, "edges");
    int first = pull_peek_item(pull);
    return first != '{' && first != ']' && first != PULL_END;
}

/// Where a file has both "nodes" and "head", the nodes count.
static quern_error *collect(struct document *document, void *records)
{
    struct v8_profile *v8 = records;
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "samples"))
        return read_top_samples(document, v8);
    if (sees_other_member(pull))
        return skip_other_member(pull, v8);
    if (pull_key_is(pull, "head") && !v8->has_nodes)
        return read_head(document, v8);
    if (pull_key_is(pull, "nodes") && v8->has_head) {
        nodes_free(&v8->table);
        v8->table = (struct node_table){0};
        v8->has_head = false;
    }
    return v8_read_member(document, v8);
}

/// Many other files have "nodes" or a "head", but none with a function's name or a cost.
static bool is_of_another_kind(const struct v8_profile *v8)
{
    for (size_t i = 0; i < v8->table.nodes.count; i++) {
        const struct call_node *node = &v8->table.nodes.items[i];
        if (node->function.name || node->hits)
            return false;
    }
    return v8->table.nodes.count && !v8->samples.count && !v8->has_sizes && !v8->start;
}

static enum json_match match(const struct document *document, const void *records)
{
    (void)document;
    const struct v8_profile *v8 = records;
    return (v8->has_nodes || v8->has_head) && !is_of_another_kind(v8) ? MATCH_COMMON_KEY
                                                                      : MATCH_NONE;
}

static bool can_salvage(const void *records)
{
    const struct v8_profile *v8 = records;
    return v8->table.is_whole;
}

static quern_error *build(struct document *document, void *records)
{
    struct v8_profile *v8 = records;
    if (is_heap_snapshot(v8))
        return error_heap_snapshot();
    TRY(reading_salvage(document->reading, document_check(document, v8->doubt)));
    return v8->has_head && v8->has_sizes ? v8_build_heap(document, v8)
                                         : v8_build_cpu(document, v8, 1);
}

static void release(void *records)
{
    v8_free(records);
}

const struct json_format v8_json = {
    claims, collect, match, can_salvage, build, release, sizeof(struct v8_profile)};
