// Carrying rows over from one table of stacks to another. Sums, filters and leading frames all
// do it, and differ only in what changes on the way.
#pragma once

#include "model/profile.h"

enum stack_fate {
    HIDES_FRAME = 1, ///< Its innermost frame goes. The caller gets the costs, but not the calls.
    DROPS_ROWS = 2,  ///< Its own rows go, though not those of longer stacks.
    LOSES_HOST = 4,  ///< Its innermost frame is inlined into one that goes, and takes its place.
    /// If its innermost frame is left with a caller of the same function, the two become one frame,
    /// which has the caller's calls and the callee's line.
    FOLDS_RECURSION = 8,
};

/// A member that is NULL changes nothing.
struct remap {
    const uint32_t *labels;    ///< By old label set: the new one, or NO_INDEX to drop its rows.
    const uint32_t *locations; ///< By old location: the new one.
    const uint8_t *fates;      ///< By old stack: a set of enum stack_fate.
    const uint32_t *roots;     ///< By old label set: the new stack that its rows go under.
    const bool *keeps_row;     ///< By old row.
    bool adds; ///< The profile has stacks of its own, and not just these in a new form.
};

/// Adds the rows of `old`, whose events are the profile's. Only the stacks that those rows need
/// are made. Unless `old` is borrowed, its durations are taken.
MUST_USE quern_error *stacks_remap(quern_profile *profile, struct stacks *old,
                                   const struct remap *remap);

/// Adds up the rows that differ only in their labels. Stacks keep their ids.
MUST_USE quern_error *stacks_drop_labels(quern_profile *profile);

/// Drops the stacks and locations that no row needs, and marks their functions as absent.
MUST_USE quern_error *stacks_drop_unused(quern_profile *profile);
