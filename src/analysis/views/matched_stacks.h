// What a search of some stacks finds.
#pragma once

#include "analysis/views/stack_tree.h"

/// The sum of the stacks that hold a function which matches. `is_match` is by function.
MUST_USE quern_error *matched_stacks_cost(const struct stack_tree *stacks, const bool *is_match,
                                          struct weights *sum);
