// The costs of each function in each slice of a timeline, for a page that has no room for stacks.
#pragma once

#include "model/profile.h"

struct thread_function_key {
    uint32_t function, thread;
};

struct slice_sums {
    SET(struct thread_function_key) rows;
    /// It has twice the profile's columns: the self costs, and then the inclusive ones.
    struct timeline timeline;
};

/// The profile's timeline has slices. `thread_of` is by label set, or NULL.
MUST_USE quern_error *slice_sums_make(struct slice_sums *sums, const quern_profile *profile,
                                      const uint32_t *thread_of);
void slice_sums_free(struct slice_sums *sums);
