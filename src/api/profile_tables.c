// The public functions that make a table of a profile.
#include "analysis/transform/reshape.h"
#include "analysis/views/call_graph.h"
#include "analysis/views/report.h"
#include "api/table.h"
#include "model/share.h"
#include "query/kept_time.h"

/// Every stack is spelled out, so a deep tree grows with the square of its depth.
enum { MOST_LISTED_FRAMES = 1 << 28 };

quern_error *quern_profile_costs(const quern_profile *whole, quern_grouping by,
                                 quern_table **result)
{
    SCOPED_PROFILE(sum);
    const quern_profile *profile = &sum;
    uint32_t event = (uint32_t)whole->default_event;
    struct report_settings settings = {.sort = {&event, 1}};
    SCOPED(report_free) struct report report = {0};
    SCOPED_TABLE(table);
    *result = NULL;
    TRY(breakdown_kind_of(by, &settings.by));
    TRY(profile_share_sum(&sum, whole));
    if (event_count(profile))
        TRY(report_make(&report, profile, &settings));
    bool by_line = by == QUERN_BY_LINE;
    table_add(&table, "name", QUERN_COLUMN_TEXT);
    table_add(&table, "file", QUERN_COLUMN_TEXT);
    table_add(&table, "object", QUERN_COLUMN_TEXT);
    table_add(&table, by_line ? "line" : "calls", QUERN_COLUMN_INTEGER);
    if (!by_line)
        table_add(&table, "exact", QUERN_COLUMN_BOOLEAN);
    table_add_costs(&table, "self_", profile);
    if (!by_line)
        table_add_costs(&table, "inclusive_", profile);
    for (size_t i = 0; i < report.shown_rows; i++) {
        const struct breakdown_row *row = &report.breakdown.rows.items[i];
        table_put_names(&table, row);
        if (by_line) {
            table_put_integer(&table, row->line);
            table_put_costs(&table, profile, row->self);
            continue;
        }
        table_put_calls(&table, profile, row->calls);
        table_put_integer(&table, !row->is_bound && !profile->origin.is_estimate);
        table_put_costs(&table, profile, row->self);
        table_put_costs(&table, profile, row->inclusive);
    }
    return table_finish(&table, result);
}

static int compare_edges(const void *a, const void *b, void *context)
{
    const struct call_graph *graph = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    size_t event = graph->profile->default_event;
    int order = ORDER(magnitude(edge_costs(graph, right)[event]),
                      magnitude(edge_costs(graph, left)[event]));
    for (enum direction end = TO_CALLERS; !order && end <= TO_CALLEES; end++)
        order = function_compare(graph->profile, edge_far_end(graph, left, end),
                                 edge_far_end(graph, right, end));
    return order;
}

static quern_error *choose_edges(const struct call_graph *graph, const char *function,
                                 quern_direction direction, index_array *edges)
{
    SCOPED(array_free) index_array found = {0};
    SCOPED_ARRAY(bool) is_meant = {0};
    TRY(array_resize(&is_meant, graph->profile->functions.count));
    if (function)
        TRY(call_graph_find(graph, function, graph->profile->default_event, &found));
    for (size_t i = 0; i < found.count; i++)
        is_meant.items[found.items[i]] = true;
    for (uint32_t edge = 0; edge < graph->edges.count; edge++) {
        struct edge_ends ends = graph->ends.items[edge];
        if (!function || (direction & QUERN_CALLERS && is_meant.items[ends.callee]) ||
            (direction & QUERN_CALLEES && is_meant.items[ends.caller]))
            TRY(array_push(edges, edge));
    }
    sort_items(edges->items, edges->count, sizeof *edges->items, compare_edges, graph);
    return NULL;
}

quern_error *quern_profile_calls(const quern_profile *whole, const char *function,
                                 quern_direction direction, quern_table **result)
{
    static const char *const names[] = {"caller", "caller_file", "caller_object",
                                        "callee", "callee_file", "callee_object"};
    SCOPED_PROFILE(sum);
    const quern_profile *profile = &sum;
    SCOPED(call_graph_free) struct call_graph graph = {0};
    SCOPED(array_free) index_array edges = {0};
    SCOPED_TABLE(table);
    *result = NULL;
    TRY(profile_share_sum(&sum, whole));
    if (event_count(profile)) {
        TRY(call_graph_make(&graph, profile));
        TRY(choose_edges(&graph, function, direction, &edges));
    }
    for (size_t i = 0; i < COUNT_OF(names); i++)
        table_add(&table, names[i], QUERN_COLUMN_TEXT);
    table_add(&table, "calls", QUERN_COLUMN_INTEGER);
    table_add(&table, "exact", QUERN_COLUMN_BOOLEAN);
    table_add_costs(&table, "inclusive_", profile);
    for (size_t i = 0; i < edges.count; i++) {
        uint32_t edge = edges.items[i];
        table_put_names(&table, call_graph_row(&graph, graph.ends.items[edge].caller));
        table_put_names(&table, call_graph_row(&graph, graph.ends.items[edge].callee));
        table_put_calls(&table, profile, graph.edges.items[edge].calls);
        table_put_integer(&table,
                          !graph.edges.items[edge].is_bound && !profile->origin.is_estimate);
        table_put_costs(&table, profile, edge_costs(&graph, edge));
    }
    return table_finish(&table, result);
}

static int compare_rows(const void *a, const void *b, void *context)
{
    const quern_profile *profile = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(magnitude(row_costs(profile, right)[profile->default_event]),
                      magnitude(row_costs(profile, left)[profile->default_event]));
    return order ? order : ORDER(left, right);
}

/// Those that have a cost or calls, in order, and the depth of every stack.
static quern_error *choose_rows(const quern_profile *plain, index_array *rows, index_array *depths)
{
    const struct stacks *stacks = &plain->stacks;
    uint64_t frames = 0;
    TRY(array_resize(depths, tree_size(&stacks->tree)));
    for (uint32_t stack = 1; stack < depths->count; stack++)
        depths->items[stack] = depths->items[tree_at(&stacks->tree, stack).parent] + 1;
    for (uint32_t row = 0; row < stacks->rows.count; row++) {
        if (!(plain->origin.counts_calls && stacks->calls.items[row]) &&
            costs_are_zero(row_costs(plain, row), event_count(plain)))
            continue;
        TRY(array_push(rows, row));
        frames += depths->items[stacks->rows.items[row].stack];
    }
    if (frames > MOST_LISTED_FRAMES)
        return error_new("the stacks have more than 2^28 frames in all, which is too many for a "
                         "table; select fewer, or fold their recursion");
    sort_items(rows->items, rows->count, sizeof *rows->items, compare_rows, plain);
    return NULL;
}

quern_error *quern_profile_stacks(const quern_profile *profile, quern_table **result)
{
    SCOPED_PROFILE(plain);
    SCOPED(array_free) index_array rows = {0};
    SCOPED(array_free) index_array depths = {0};
    SCOPED_ARRAY(const char *) names = {0};
    SCOPED_TABLE(table);
    *result = NULL;
    TRY(profile_share_timeless(&plain, profile));
    TRY(profile_limit_detail(&plain, DETAIL_FUNCTIONS));
    TRY(profile_to_plain_stacks(&plain));
    TRY(choose_rows(&plain, &rows, &depths));
    for (uint32_t function = 0; function < plain.functions.count; function++)
        TRY(array_push(&names, table_text(&table, function_name(&plain, function))));
    table_add(&table, "stack", QUERN_COLUMN_TEXT_LIST);
    table_add(&table, "thread", QUERN_COLUMN_TEXT);
    table_add(&table, "calls", QUERN_COLUMN_INTEGER);
    table_add(&table, "exact", QUERN_COLUMN_BOOLEAN);
    table_add_costs(&table, "self_", &plain);
    for (size_t i = 0; i < rows.count; i++) {
        struct row row = plain.stacks.rows.items[rows.items[i]];
        struct label_set labels = profile_labels(&plain, row.labels);
        const char **frames = table_put_list(&table, depths.items[row.stack]);
        for (uint32_t stack = row.stack; frames && stack != TREE_ROOT;
             stack = tree_at(&plain.stacks.tree, stack).parent)
            frames[depths.items[stack] - 1] = names.items[stack_location(&plain, stack)->function];
        table_put_text(&table, profile_text(&plain, labels.count ? labels.labels[0].text : 0));
        table_put_calls(&table, &plain, plain.stacks.calls.items[rows.items[i]]);
        table_put_integer(&table, !plain.origin.is_estimate);
        table_put_costs(&table, &plain, row_costs(&plain, rows.items[i]));
    }
    return table_finish(&table, result);
}

quern_error *quern_profile_timeline(const quern_profile *profile, size_t count, bool by_thread,
                                    quern_table **result)
{
    SCOPED(slices_free) struct slices slices = {0};
    SCOPED_TABLE(table);
    *result = NULL;
    TRY(kept_time_slices(&slices, profile, count, by_thread));
    if (by_thread)
        table_add(&table, "thread", QUERN_COLUMN_TEXT);
    table_add(&table, "from", QUERN_COLUMN_INTEGER);
    table_add(&table, "to", QUERN_COLUMN_INTEGER);
    table_add_costs(&table, "self_", profile);
    table_add(&table, "hottest", QUERN_COLUMN_TEXT);
    for (size_t i = 0; i < slices.tracks.count; i++) {
        const struct slice_track *track = &slices.tracks.items[i];
        for (const struct slice_row *row = track->rows; row < track->rows + slices.count; row++) {
            if (by_thread)
                table_put_text(&table, track->thread);
            table_put_integer(&table, row->from);
            table_put_integer(&table, row->to);
            table_put_costs(&table, profile, row->self);
            table_put_text(&table, row->hottest == NO_INDEX ? SPAN("")
                                                            : function_name(profile, row->hottest));
        }
    }
    return table_finish(&table, result);
}
