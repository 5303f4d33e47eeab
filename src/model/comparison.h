// Two profiles with the same events, and which of their functions are the same.
#pragma once

#include "model/profile.h"

enum side_id { BASE, NEW };

/// What a function of the base is on the new side.
struct partner {
    uint32_t function;
    bool is_matched; ///< Else only the base has it, and the new side lists it as absent.
};

/// The views that can compare take one of these. Without a base they show a single profile.
struct comparison {
    const quern_profile *sides[2];
    const struct partner *partners; ///< For each function that is present in the base.
    bool is_normalized;
    const struct runs *runs[2]; ///< If the sides are means of runs: analysis/compare/runs.h.
};

static inline struct comparison comparison_without_base(const quern_profile *profile)
{
    return (struct comparison){.sides[NEW] = profile};
}

/// The id, in the new side's table, of a function of either side.
static inline uint32_t comparison_function(const struct comparison *comparison, enum side_id side,
                                           uint32_t function)
{
    return side == NEW ? function : comparison->partners[function].function;
}
