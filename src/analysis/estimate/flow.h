// A call graph as a flow of one event: what enters a node leaves it by its outlets.
#pragma once

#include "base/digraph.h"
#include "model/profile.h"

/// Outlets that are no arcs: a node's self cost, and what its callers claim beyond all it has.
#define OUTLET_SELF NO_INDEX
#define OUTLET_LOSS (NO_INDEX - 1)

struct outlet {
    int64_t capacity;
    uint32_t callee;
    uint32_t next; ///< The node's next outlet, or NO_INDEX. The largest come first.
};

struct flow {
    const quern_profile *profile;
    size_t node_count, depth;
    ARRAY(struct outlet) outlets;
    uint32_t *first_outlet;
    int64_t *supply;  ///< What starts at each node.
    uint32_t *caller; ///< A heaviest way to each node; NO_INDEX for a root.
    bool *is_nested;
    /// By node. Those of one function are in one, and no arc leads to a higher number.
    uint32_t *component_of;
    struct buckets components; ///< Their nodes.
    uint32_t *cursor, *place;  ///< By node, for the search for cycles.
    struct arena arena;
};

/// Leaves out self arcs and negative costs, makes what enters each node equal what leaves, and
/// takes away what only goes round among nested nodes.
MUST_USE quern_error *flow_make(struct flow *flow, const quern_profile *profile, size_t event);
/// Takes away what only goes round among these nodes.
MUST_USE quern_error *flow_cancel_cycles(struct flow *flow, const uint32_t *nodes, size_t count);
void flow_free(struct flow *flow);

static inline bool is_arc(const struct outlet *outlet)
{
    return outlet->callee < OUTLET_LOSS;
}
