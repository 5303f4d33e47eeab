// What readers call to fill a profile. Each function finds its record, or adds it if it is new.
#pragma once

#include "model/profile.h"

MUST_USE static inline quern_error *build_text(quern_profile *profile, struct span text,
                                               uint32_t *id)
{
    return pool_intern(&profile->strings, text, id);
}

MUST_USE quern_error *build_function(quern_profile *profile, struct function function,
                                     uint32_t *id);
/// A function that is known by its name alone.
MUST_USE quern_error *build_named_function(quern_profile *profile, struct span name, uint32_t *id);

/// The name for code without a symbol: "[libc.so.6]", or without an object "[unknown]".
MUST_USE quern_error *build_nameless(quern_profile *profile, struct span object, uint32_t *name);

MUST_USE quern_error *build_chain(quern_profile *profile, struct chain chain, uint32_t *id);
MUST_USE quern_error *build_node(quern_profile *profile, struct node node, uint32_t *id);

MUST_USE quern_error *build_text_label(quern_profile *profile, const char *key, struct span text,
                                       struct label *label);
/// Sorts `labels` in place, so that their order does not tell two sets apart.
MUST_USE quern_error *build_label_set(quern_profile *profile, struct label *labels, size_t count,
                                      uint32_t *id);

/// Drops the line and the address where the profile's detail leaves them out.
MUST_USE quern_error *build_location(quern_profile *profile, struct location location,
                                     uint32_t *id);
/// Moves `*stack` one frame inward.
MUST_USE quern_error *build_frame(quern_profile *profile, struct location location,
                                  uint32_t *stack);
/// Its costs start at 0: add to row_costs() and to `stacks.calls`.
MUST_USE quern_error *build_row(quern_profile *profile, struct row row, uint32_t *id);
/// Adds a cost for every event, and calls, to a row.
MUST_USE quern_error *build_costs(quern_profile *profile, struct row row, const int64_t *costs,
                                  int64_t calls);
/// Takes over the durations of some calls.
MUST_USE quern_error *build_durations(quern_profile *profile, struct row row,
                                      cost_array *durations);
/// Adds all that row `index` of `old` holds, which has the same events.
MUST_USE quern_error *build_moved_row(quern_profile *profile, struct row row, struct stacks *old,
                                      size_t index);
