// Two call graphs that are unfolded apart differ in shape, which would show as change.
#pragma once

#include "analysis/views/stack_tree.h"

/// `tree` joins the estimates of both sides. Spreads each side's costs over the stacks of both, as
/// far as it has their calls. Its self costs stay, and its larger inclusive costs nearly do.
MUST_USE quern_error *share_estimate(struct stack_tree *tree, const struct comparison *comparison,
                                     size_t event);
