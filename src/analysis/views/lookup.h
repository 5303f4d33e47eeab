// Finding the function that a user means.
#pragma once

#include "analysis/views/breakdown.h"

/// Appends the rows named exactly `name`, or else the one whose name contains it. Where there is
/// no such row, or several, it fails with a usage error that lists the nearest.
MUST_USE quern_error *lookup_function(const struct breakdown *functions, struct span name,
                                      size_t event, index_array *found);
