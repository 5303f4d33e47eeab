// A call graph, unfolded into a tree of its nodes.
#pragma once

#include "model/profile.h"

struct branch {
    uint32_t parent; ///< An earlier branch, or NO_INDEX for a root.
    uint32_t node;
    int64_t self;
};

typedef ARRAY(struct branch) branch_list;

/// Exact, with one branch per node, for a graph with full chains.
MUST_USE quern_error *unfold_chains(const quern_profile *profile, size_t event,
                                    branch_list *branches);

/// An estimate for any graph. It keeps each node's self cost, and the inclusive cost of each
/// function outside a cycle, uses only arcs of the graph, and grows with their number. The
/// inclusive costs within cycles are fitted.
MUST_USE quern_error *unfold_estimate(const quern_profile *profile, size_t event,
                                      branch_list *branches);

/// Says once that stacks were estimated.
MUST_USE quern_error *warn_of_estimate(struct warnings *warnings, const quern_profile *profile);
