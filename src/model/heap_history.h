// The timeline of a heap is a list of its states, input after input. A moment holds how one row
// changes from the state before, so that a state is the sum of its input's moments up to it.
//
// A range of time takes a peak from its highest state, and a snapshot from its last. Events that
// are sums, such as allocations, are added up over the range as on any timeline. So for each tick
// or slice a reader needs to give only two states: the highest, and the last.
#pragma once

#include "model/profile.h"

/// The changes of rows that lead to the next state. It starts zeroed.
struct heap_changes {
    SET(uint32_t) rows;
    cost_array costs;
};

MUST_USE quern_error *heap_change(struct heap_changes *changes, size_t width, uint32_t row,
                                  const int64_t *costs);
/// Adds the state with its changes, and empties those. The first state starts an input.
MUST_USE quern_error *heap_add_state(struct timeline *timeline, size_t width,
                                     struct heap_state state, struct heap_changes *changes);
void heap_changes_free(struct heap_changes *changes);

/// Some of one input's states, from `first` up to `end`.
struct state_run {
    uint32_t first, end;
};

/// Moves a run, which starts zeroed, to all states of the next input.
bool heap_next_input(const struct timeline *timeline, struct state_run *run);

/// Of two that are as high the earlier is the peak, unless the profiler says otherwise.
bool heap_is_higher(const struct heap_state *later, const struct heap_state *earlier);

/// States, or NO_INDEX.
struct heap_choice {
    uint32_t highest, last;
};

/// Among the states that lie in a range of ticks.
struct heap_choice heap_choose(const struct timeline *timeline, struct state_run run,
                               struct interval ticks, bool needs_stacks);

/// Gives `into`, which is like `from` but has longer slices, two states for each.
MUST_USE quern_error *heap_add_sliced(struct timeline *into, const struct timeline *from,
                                      size_t width);
/// Gives `into` the part of `from` that lies in a range. The events are those of `profile`.
MUST_USE quern_error *heap_add_range(struct timeline *into, const struct timeline *from,
                                     const quern_profile *profile, struct interval nanoseconds);
/// Adds to each row's costs what the whole timeline gives it.
MUST_USE quern_error *heap_sum_rows(const struct timeline *timeline, const quern_profile *profile,
                                    cost_array *costs);
