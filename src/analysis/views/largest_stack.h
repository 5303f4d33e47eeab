// The one stack with the most self cost.
#pragma once

#include "model/profile.h"

struct largest_stack {
    index_array functions; ///< From the innermost. Empty if nothing has a cost.
    int64_t cost;
};

/// The profile has stacks.
MUST_USE quern_error *largest_stack_find(struct largest_stack *largest,
                                         const quern_profile *profile, size_t event);
