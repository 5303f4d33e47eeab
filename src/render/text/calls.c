#include "render/text/calls.h"

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/heading.h"

struct page {
    const struct calls_view *view;
    const struct terminal *terminal;
    struct table *table;
    bool has_bound;
};

static void add_costs(struct page *page, const char *role, int64_t cost, int64_t calls,
                      bool is_bound)
{
    const quern_profile *profile = page->view->graph->profile;
    const char *mark = inexact_mark(profile, is_bound);
    bool has_calls = profile->origin.counts_calls && calls > 0;
    table_span(page->table, COLOR_DIM, span_of(role));
    if (!event_has_inclusive(profile, page->view->event)) {
        table_skip(page->table, 2);
        table_calls(page->table, profile, calls);
        table_skip(page->table, 1);
        return;
    }
    page->has_bound |= is_bound;
    table_cost(page->table, profile, page->view->event, cost, mark);
    table_calls(page->table, profile, calls);
    table_cell(page->table, COLOR_PLAIN, "%s%s", has_calls ? mark : "",
               has_calls ? cost_per_call_text(profile, page->view->event, cost, calls).text : "");
}

static void add_name(struct page *page, enum color color, const struct breakdown_row *row)
{
    table_function(page->table, color, SPAN(""), row->name);
    table_inlined(page->table, row->inlined);
    table_path(page->table, page->terminal, row->file);
    table_path(page->table, page->terminal, row->object);
}

static quern_error *add_neighbours(struct page *page, uint32_t function, enum direction direction)
{
    const struct calls_view *view = page->view;
    SCOPED(array_free) index_array edges = {0};
    TRY(call_graph_neighbours(view->graph, function, direction, view->event, &edges));
    size_t shown = view->top ? MIN(view->top, edges.count) : edges.count;
    for (size_t i = 0; i < shown; i++) {
        uint32_t edge = edges.items[i];
        const char *role = direction == TO_CALLERS ? "Callers" : "Callees";
        add_costs(page, i ? "" : role, edge_costs(view->graph, edge)[view->event],
                  view->graph->edges.items[edge].calls, view->graph->edges.items[edge].is_bound);
        add_name(page, COLOR_NAME,
                 call_graph_row(view->graph, edge_far_end(view->graph, edge, direction)));
    }
    if (shown < edges.count) {
        table_skip(page->table, 5);
        table_cell(page->table, COLOR_DIM, "and %s more%s",
                   count_text((int64_t)(edges.count - shown)).text,
                   hint_between("; ", page->terminal->hints.all_rows, "").text);
        table_end_row(page->table);
    }
    return NULL;
}

static quern_error *print_function(struct page *page, uint32_t function, struct output *output)
{
    const struct calls_view *view = page->view;
    const struct breakdown_row *row = call_graph_row(view->graph, function);
    SCOPED_TABLE(table);
    page->table = &table;
    table_column(&table, ALIGN_LEFT, "%s", "");
    const char *const titles[] = {"Cost", "%", "Calls", "Per call"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        table_column(&table, ALIGN_RIGHT, "%s", titles[i]);
    table_column(&table, ALIGN_NAME, "Function");
    table_column(&table, ALIGN_LEFT, "Inlined");
    table_column(&table, ALIGN_PLACE, "File");
    table_column(&table, ALIGN_PLACE, "Object");

    TRY(add_neighbours(page, function, TO_CALLERS));
    if (table.cells.count)
        table_skip(&table, table.columns.count);
    add_costs(page,
              event_has_inclusive(view->graph->profile, view->event) ? "Inclusive" : "Function",
              row->inclusive[view->event], row->calls, row->is_bound);
    add_name(page, COLOR_BOLD, row);
    table_span(&table, COLOR_DIM, SPAN("Self"));
    table_cost(&table, view->graph->profile, view->event, row->self[view->event],
               self_mark(view->graph->profile));
    table_end_row(&table);
    if (view->graph->outgoing.starts[function] < view->graph->outgoing.starts[function + 1])
        table_skip(&table, table.columns.count);
    TRY(add_neighbours(page, function, TO_CALLEES));
    page->table = NULL;
    return table_print(&table, page->terminal, output);
}

quern_error *calls_print(const struct calls_view *view, const struct terminal *terminal,
                         struct output *output)
{
    struct page page = {view, terminal};
    TRY(print_heading(view->graph->profile, view->shown, terminal, output));
    for (size_t i = 0; i < view->functions->count; i++) {
        output_text(output, i ? "\n" : "");
        TRY(print_function(&page, view->functions->items[i], output));
    }
    output_text(output, page.has_bound || view->graph->profile->origin.is_estimate ? "\n" : "");
    print_mark_legend(view->graph->profile, page.has_bound, terminal, output);
    return NULL;
}
