#include "render/data/calls.h"

#include "render/data/json.h"

static quern_error *write_neighbours(const struct calls_view *view, uint32_t function,
                                     enum direction direction, struct json_writer *json)
{
    const struct call_graph *graph = view->graph;
    SCOPED(array_free) index_array edges = {0};
    TRY(call_graph_neighbours(graph, function, direction, view->event, &edges));
    json_list(json, direction == TO_CALLERS ? "callers" : "callees");
    for (size_t i = 0; i < edges.count && (!view->top || i < view->top); i++) {
        uint32_t edge = edges.items[i];
        json_row(json);
        json_name_members(json, call_graph_row(graph, edge_far_end(graph, edge, direction)));
        json_calls(json, graph->profile, graph->edges.items[edge].calls);
        json_inclusive_members(json, graph->profile, view->shown, edge_costs(graph, edge),
                               graph->edges.items[edge].is_bound);
        json_close(json);
    }
    json_close(json);
    return NULL;
}

quern_error *calls_write_json(const struct calls_view *view, struct output *output)
{
    struct json_writer json = json_document(output);
    json_events(&json, view->graph->profile, view->shown);
    json_list(&json, "rows");
    for (size_t i = 0; i < view->functions->count; i++) {
        uint32_t function = view->functions->items[i];
        json_row(&json);
        json_row_members(&json, view->graph->profile, view->shown,
                         call_graph_row(view->graph, function));
        TRY(write_neighbours(view, function, TO_CALLERS, &json));
        TRY(write_neighbours(view, function, TO_CALLEES, &json));
        json_close(&json);
    }
    json_finish(&json);
    return NULL;
}
