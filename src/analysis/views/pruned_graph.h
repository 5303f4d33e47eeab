// The part of a call graph that is worth drawing.
#pragma once

#include "analysis/views/call_graph.h"
#include "base/number.h"

struct prune_settings {
    size_t event;
    percentage threshold, edge_threshold;
    size_t max_nodes; ///< 0 for no limit.
    bool thins_edges; ///< Leave out the lightest edges of a dense graph.
    const uint32_t *focus;
    size_t focus_count, depth;
};

/// What gives a picture that can be read. `focus` may be empty.
static inline struct prune_settings prune_defaults(size_t event, const index_array *focus)
{
    return (struct prune_settings){
        .event = event,
        .threshold = focus->count ? 0 : PERCENT,
        .max_nodes = 40,
        .thins_edges = !focus->count,
        .focus = focus->items,
        .focus_count = focus->count,
        .depth = 1,
    };
}

struct link {
    uint32_t caller, callee; ///< Functions.
    uint32_t edge;           ///< NO_INDEX if it leads across functions that are left out.
    int64_t cost;            ///< Then an estimate.
    bool is_essential;       ///< Without it, no edge would lead from a root to its callee.
};

struct pruned_graph {
    const struct call_graph *whole;
    struct prune_settings settings;
    index_array nodes; ///< Functions, hottest first.
    ARRAY(struct link) links;
    size_t below_threshold, over_limit, links_left_out;
};

MUST_USE quern_error *pruned_graph_make(struct pruned_graph *pruned, const struct call_graph *whole,
                                        const struct prune_settings *settings);
void pruned_graph_free(struct pruned_graph *pruned);

/// The steps of pruned_graph_make(), in files of their own.
MUST_USE quern_error *prune_nodes(struct pruned_graph *pruned);

/// Costs as weights to compare.
static inline int64_t weight_of(int64_t cost)
{
    return (int64_t)MIN(magnitude(cost), INT64_MAX);
}
