// Inclusive costs in a call graph, where recursion must not count a cost twice.
#pragma once

#include "model/profile.h"

/// Per function, or per group of functions.
struct figures {
    size_t count;
    int64_t *self, *inclusive; ///< A row each, of the profile's width.
    struct tally *tallies;
};

MUST_USE quern_error *figures_new(struct figures *figures, struct arena *arena, size_t count,
                                  size_t width);

/// Whether a node's name shows that it runs inside another activation of its function.
bool node_is_nested(const quern_profile *profile, struct node node);

/// Whether the callers in the nodes' names reach a root for every node.
bool graph_has_full_chains(const quern_profile *profile);

/// What the graph of one input implies for each function, whatever the profile has stored.
MUST_USE quern_error *graph_function_figures(const quern_profile *profile, struct arena *arena,
                                             struct figures *figures);

/// Figures for groups of nodes, such as files, or the functions that a rename joins. A group
/// that is one whole function gets that function's stored figures.
MUST_USE quern_error *graph_group_figures(const quern_profile *profile,
                                          const uint32_t *group_of_node, size_t group_count,
                                          struct arena *arena, struct figures *figures);

/// Makes `figures`, which are by function, the profile's own.
MUST_USE quern_error *profile_store_figures(quern_profile *profile, const struct figures *figures);

/// Moves part of a graph, as graph_move() does, into a profile that has the nodes but no costs
/// yet, and works out its totals and figures.
MUST_USE quern_error *profile_take_graph(quern_profile *profile, struct graph *from,
                                         const uint32_t *node_map);
