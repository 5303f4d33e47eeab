// Ranges and slices of a profile that is in memory, where the command would read its inputs again.
// What its timeline cannot answer exactly is refused.
#pragma once

#include "analysis/views/slices.h"

/// The range in nanoseconds that --time would keep of the profile's inputs.
MUST_USE quern_error *kept_time_resolve(const quern_profile *profile, const time_ranges *ranges,
                                        struct interval *nanoseconds);

/// `count` is as for slicing_of().
MUST_USE quern_error *kept_time_slices(struct slices *slices, const quern_profile *profile,
                                       size_t count, bool by_thread);
