// Rows of costs, one column per event, and their checked sums.
#pragma once

#include "base/array.h"

/// Row i is values[i * width] onward. The owner knows the width.
static inline int64_t *cost_row(const cost_array *table, size_t width, size_t row)
{
    return table->items + row * width;
}

/// After an overflow `sums` holds nothing of use.
MUST_USE static inline quern_error *costs_add(int64_t *restrict sums, const int64_t *restrict costs,
                                              size_t width)
{
    // A sum has overflowed if its sign is that of neither term. Without a branch this is
    // vectorised.
    int64_t overflows = 0;
    for (size_t i = 0; i < width; i++) {
        int64_t sum = (int64_t)((uint64_t)sums[i] + (uint64_t)costs[i]);
        overflows |= (sum ^ sums[i]) & (sum ^ costs[i]);
        sums[i] = sum;
    }
    return overflows < 0 ? error_overflow() : NULL;
}

MUST_USE static inline quern_error *cost_add(int64_t *sum, int64_t cost)
{
    return __builtin_add_overflow(*sum, cost, sum) ? error_overflow() : NULL;
}

static inline bool costs_are_zero(const int64_t *costs, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (costs[i])
            return false;
    return true;
}

/// Appends all of `from` and frees it.
MUST_USE quern_error *costs_move(cost_array *into, cost_array *from);

/// Turns every row of a profile into one of another width or scale.
struct cost_rewrite {
    size_t old_width, new_width;
    /// `fresh` is zeroed and does not overlap `old`.
    quern_error *(*apply)(const void *context, const int64_t *old, int64_t *fresh);
    const void *context;
};

/// Rewrites `count` records, each `lead` words that are kept and then costs, into a new block.
MUST_USE quern_error *costs_rewrite(int64_t **words, size_t count, size_t lead,
                                    const struct cost_rewrite *rewrite);
MUST_USE quern_error *cost_table_rewrite(cost_array *table, size_t rows,
                                         const struct cost_rewrite *rewrite);
