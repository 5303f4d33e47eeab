// The rows of a breakdown that a report shows, hottest first.
#pragma once

#include "analysis/views/breakdown.h"
#include "analysis/views/largest_stack.h"
#include "base/number.h"

struct event_list {
    const uint32_t *events;
    size_t count;
};

struct report_settings {
    enum breakdown_kind by;
    bool by_inclusive; ///< Sort and cut by inclusive cost, where rows have one.
    struct event_list shown, sort;
    percentage threshold;     ///< Of the first sort event.
    size_t top;               ///< 0 for no limit.
    bool finds_largest_stack; ///< Of a heap, whose innermost functions are mostly a library's.
};

struct report {
    const quern_profile *profile;
    struct report_settings settings;
    struct breakdown breakdown; ///< The rows to show come first, in order.
    size_t shown_rows;
    int64_t self_left_out; ///< Of the first sort event, like the next.
    struct largest_stack largest_stack;
};

MUST_USE quern_error *report_make(struct report *report, const quern_profile *profile,
                                  const struct report_settings *settings);
void report_free(struct report *report);
