// What readers call to fill a call graph that has one event, one node for each function, and
// inclusive costs that the file states.
#pragma once

#include "model/builder.h"

/// `unit` may be NULL.
MUST_USE quern_error *graph_begin(quern_profile *profile, const char *event, const char *unit);
MUST_USE quern_error *graph_add_function(quern_profile *profile, struct function function,
                                         uint32_t *id);
MUST_USE quern_error *graph_add_self(quern_profile *profile, uint32_t function, uint32_t line,
                                     int64_t cost);

struct stated_arc {
    uint32_t caller, line, callee;
    int64_t calls, cost;
};

MUST_USE quern_error *graph_add_arc(quern_profile *profile, struct stated_arc arc);
MUST_USE quern_error *graph_add_inclusive(quern_profile *profile, uint32_t function, int64_t cost,
                                          int64_t calls);
/// Holds each inclusive cost between the self cost and the total, and marks one that moves by more
/// than `tolerance`.
MUST_USE quern_error *graph_end(quern_profile *profile, int64_t tolerance);
