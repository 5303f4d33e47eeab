// What readers call to fill a profile. Each function finds its record, or adds it if it is new.
#pragma once

#include "model/share.h"

MUST_USE static inline quern_error *build_text(quern_profile *profile, struct span text,
                                               uint32_t *id)
{
    if (profile->borrows_tables)
        TRY(profile_own_tables(profile));
    return pool_intern(&profile->strings, text, id);
}

MUST_USE quern_error *build_function(quern_profile *profile, struct function function,
                                     uint32_t *id);
/// A function that is known by its name alone.
MUST_USE quern_error *build_named_function(quern_profile *profile, struct span name, uint32_t *id);

/// The name for code without a symbol: "[libc.so.6]", or without an object "[unknown]".
MUST_USE quern_error *build_nameless(quern_profile *profile, struct span object, uint32_t *name);

/// A line for `quern info`. Those beyond MAX_DESCRIPTIONS are dropped.
MUST_USE PRINTF_LIKE(2, 3) quern_error *build_description(quern_profile *profile,
                                                          const char *format, ...);

MUST_USE quern_error *build_chain(quern_profile *profile, struct chain chain, uint32_t *id);
MUST_USE quern_error *build_node(quern_profile *profile, struct node node, uint32_t *id);

MUST_USE quern_error *build_text_label(quern_profile *profile, const char *key, struct span text,
                                       struct label *label);
/// Sorts `labels` in place, so that their order does not tell two sets apart.
MUST_USE quern_error *build_label_set(quern_profile *profile, struct label *labels, size_t count,
                                      uint32_t *id);

MUST_USE quern_error *build_mapping(quern_profile *profile, struct mapping mapping, uint32_t *id);
/// Gives the location this symbol. Its address then counts from the start of the symbol's mapping.
MUST_USE quern_error *build_symbol(quern_profile *profile, struct symbol symbol,
                                   struct location *location);

/// Drops the line and the address where the profile's detail leaves them out. A symbol and its
/// address stay as long as the line does.
MUST_USE quern_error *build_location(quern_profile *profile, struct location location,
                                     uint32_t *id);
/// Moves `*stack` one frame inward.
MUST_USE quern_error *build_frame(quern_profile *profile, struct location location,
                                  uint32_t *stack);

/// What a profiler saw of one stack: a sample, a call, or the sum of several.
struct sample {
    uint32_t stack, labels;
    const int64_t *costs; ///< One for each of `events`; NULL for none.
    /// The events that have a cost. NULL means all of the profile's, in order.
    const uint32_t *events;
    size_t event_count;
    int64_t calls;
    cost_array *durations; ///< Of single calls, which are taken over. May be NULL.
};

MUST_USE static inline quern_error *sample_add_costs(const struct sample *sample, int64_t *sums,
                                                     size_t width)
{
    if (sample->costs && !sample->events)
        return costs_add(sums, sample->costs, width);
    for (size_t i = 0; i < sample->event_count; i++)
        TRY(cost_add(&sums[sample->events[i]], sample->costs[i]));
    return NULL;
}

/// Adds costs to a profile of stacks. `row` may be NULL.
MUST_USE quern_error *build_sample(quern_profile *profile, const struct sample *sample,
                                   uint32_t *row);
/// Likewise, without the search, while no two samples so far had the same stack. It has no labels,
/// and a cost for every event.
MUST_USE static inline quern_error *build_distinct_sample(quern_profile *profile, uint32_t stack,
                                                          const int64_t *costs, int64_t calls)
{
    struct stacks *stacks = &profile->stacks;
    for (size_t event = 0; event < event_count(profile); event++)
        TRY(array_push(&stacks->costs, costs[event]));
    TRY(array_push(&stacks->calls, calls));
    return array_push(&stacks->rows, (struct row){stack});
}
/// Each makes room for so many in all, which saves copying on the way there.
MUST_USE quern_error *build_room_for_nodes(quern_profile *profile, size_t count);
MUST_USE quern_error *build_room_for_rows(quern_profile *profile, size_t count);
/// Keeps how long one call took.
MUST_USE quern_error *build_duration(quern_profile *profile, struct row row, int64_t duration);
