// Inclusive costs in a call graph, where recursion must not count a cost twice.
#pragma once

#include "model/profile.h"

/// Per function, or per group of functions.
struct group_costs {
    size_t count;
    int64_t *self, *inclusive; ///< A row each, of the profile's width.
    int64_t *calls;
    bool *is_bound; ///< The inclusive costs are not exact.
};

MUST_USE quern_error *group_costs_new(struct group_costs *sums, struct arena *arena, size_t count,
                                      size_t width);

/// Whether a node's name shows that it runs inside another activation of its function.
bool node_is_nested(const quern_profile *profile, struct node node);

/// Whether the callers in the nodes' names reach a root for every node.
bool graph_has_full_chains(const quern_profile *profile);

/// What the graph of one input implies for each function, whatever the profile has stored.
MUST_USE quern_error *graph_function_costs(const quern_profile *profile, struct arena *arena,
                                           struct group_costs *sums);

/// Likewise, but as if no node's name told how it nests.
MUST_USE quern_error *graph_costs_without_levels(const quern_profile *profile, struct arena *arena,
                                                 struct group_costs *sums);

/// The costs of groups of nodes, such as files, or the functions that a rename joins. A group
/// that is one whole function gets that function's stored costs.
MUST_USE quern_error *graph_group_costs(const quern_profile *profile, const uint32_t *group_of_node,
                                        size_t group_count, struct arena *arena,
                                        struct group_costs *sums);

/// Gives functions that are new an inclusive cost and calls of 0.
MUST_USE quern_error *profile_size_inclusive(quern_profile *profile);

/// Makes the inclusive costs and calls in `sums`, which are by function, the profile's own.
MUST_USE quern_error *profile_store_inclusive(quern_profile *profile,
                                              const struct group_costs *sums);

/// Moves part of a graph, as graph_move() does, into a profile that has the nodes but no costs
/// yet, and works out its totals and inclusive costs.
MUST_USE quern_error *profile_take_graph(quern_profile *profile, struct graph *from,
                                         const uint32_t *node_map);
