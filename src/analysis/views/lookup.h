// Finding the function that a user means.
#pragma once

#include "analysis/views/breakdown.h"

/// Appends the rows named exactly `name`. Failing that, it takes the function whose scopes and base
/// are `name`, then the one whose base it is, then the one whose name contains it. Where there is
/// none, or several are as good, it fails with a usage error that lists the nearest.
MUST_USE quern_error *lookup_function(const struct breakdown *functions, struct span name,
                                      size_t event, index_array *found);

/// Likewise, but it also fails if another function has the same base, in another scope or as a
/// compiler's clone. A gate that watched the wrong one would pass a regression.
MUST_USE quern_error *lookup_sole_function(const struct breakdown *functions, struct span name,
                                           size_t event, index_array *found);
