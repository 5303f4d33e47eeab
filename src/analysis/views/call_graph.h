// Who calls whom, by function, from either shape of profile.
#pragma once

#include "analysis/views/breakdown.h"
#include "base/digraph.h"

struct edge_ends {
    uint32_t caller, callee;
};

/// All calls from one function to another. Its cost is that of the stacks which hold such a
/// call, each counted once.
struct edge {
    int64_t calls;
    bool is_bound; ///< Its costs are not exact.
    bool nests;    ///< These calls run inside each other, so their arcs add up to more.
};

struct call_graph {
    const quern_profile *profile;
    struct breakdown functions;
    SET(struct edge_ends) ends;
    ARRAY(struct edge) edges;
    cost_array costs;                  ///< A row per edge.
    struct buckets outgoing, incoming; ///< Edges, by function.
};

/// The result stays valid if the profile changes its shape.
MUST_USE quern_error *call_graph_make(struct call_graph *graph, const quern_profile *profile);
void call_graph_free(struct call_graph *graph);

static inline int64_t *edge_costs(const struct call_graph *graph, size_t edge)
{
    return cost_row(&graph->costs, event_count(graph->profile), edge);
}

/// NULL for an absent function.
static inline const struct breakdown_row *call_graph_row(const struct call_graph *graph,
                                                         uint32_t function)
{
    uint32_t row = graph->functions.row_of_function[function];
    return row == NO_INDEX ? NULL : &graph->functions.rows.items[row];
}

/// Appends the functions that a name means, as lookup_function() finds them.
MUST_USE quern_error *call_graph_find(const struct call_graph *graph, const char *name,
                                      size_t event, index_array *functions);

enum direction { TO_CALLERS, TO_CALLEES };

static inline const struct buckets *call_graph_edges(const struct call_graph *graph,
                                                     enum direction direction)
{
    return direction == TO_CALLERS ? &graph->incoming : &graph->outgoing;
}

static inline uint32_t edge_far_end(const struct call_graph *graph, size_t edge,
                                    enum direction direction)
{
    return direction == TO_CALLERS ? graph->ends.items[edge].caller
                                   : graph->ends.items[edge].callee;
}
