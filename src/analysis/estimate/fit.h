// Shifts cost among stacks, until their functions have the inclusive costs that they should.
#pragma once

#include "model/tree.h"

/// A stack's part of a cost that stays as it is, such as a function's self cost.
struct fit_share {
    uint32_t stack, group;
    double guess; ///< Above 0. Only its proportion within the group matters.
    int64_t cost; ///< The result. Those of a group add up to its total.
};

struct fit_target {
    int64_t inclusive;
    bool is_bound; ///< It may be lower.
};

/// Groups and functions are numbered from 0.
struct fit {
    struct tree stacks; ///< Keyed by function.
    ARRAY(struct fit_share) shares;
    cost_array group_totals; ///< None is negative.
    ARRAY(struct fit_target) targets;
    size_t most_functions; ///< Only so many are fitted, the largest.
    double tolerance;      ///< An error of this much cost needs no more work.
};

/// The worst error is never larger than that of the guesses.
MUST_USE quern_error *fit_run(struct fit *fit);
void fit_free(struct fit *fit);
