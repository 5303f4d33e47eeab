// The state of an estimate while its tree grows.
#pragma once

#include "analysis/estimate/flow.h"
#include "analysis/estimate/unfold.h"

/// Of a branch.
struct growth {
    int64_t weight; ///< Not shared out yet.
    uint32_t depth; ///< Within its component, from 1.
    uint32_t next;  ///< Another branch that enters the same component, or NO_INDEX.
};

/// The branches in one strongly connected component of functions, once they have shared out their
/// weights. Those that lead out of it have not grown yet.
struct grown_cycle {
    const struct flow *flow;
    size_t event;
    struct branch *branches;
    struct growth *growth;
    const index_array *members; ///< A parent precedes its children.
    size_t first_new, end;      ///< The branches that the members have sprouted.
    int64_t total;              ///< Of the whole flow.
    uint32_t *scratch;          ///< An item for each branch.
    uint32_t *ids;              ///< By function: NO_INDEX until the fit of its cycle numbers it.
};

/// Shifts weight among the members' self costs and the branches that lead out, toward the true
/// inclusive costs. What each entry gives to each self cost and to each callee stays as it is, so
/// no function outside the cycle changes.
MUST_USE quern_error *fit_cycle(const struct grown_cycle *cycle);
