// The one set of events that all memory profilers share, so that their runs compare.
#pragma once

#include "model/profile.h"

/// The default event is the first whose total is not 0.
enum memory_event {
    PEAK_BYTES,
    PEAK_COUNT,
    INUSE_BYTES,
    INUSE_COUNT,
    ALLOC_BYTES,
    ALLOC_COUNT,
    LEAKED_BYTES,
    LEAKED_COUNT,
    TEMPORARY_COUNT,
    FREED_BYTES,
    FREED_COUNT,
    READ_BYTES,
    WRITTEN_BYTES,
    PEAK_PAGE_BYTES,
    INUSE_PAGE_BYTES,
    COPY_BYTES,
    COPY_COUNT,
    ADHOC_UNITS,
    ADHOC_COUNT,
    MEMORY_EVENTS
};

/// Sets of them.
#define ONE_EVENT(event) (1U << (event))
#define BYTES_AND_COUNT(bytes) (3U << (bytes))

/// Gives an empty profile of stacks these events, in their order.
MUST_USE quern_error *memory_add_events(quern_profile *profile, unsigned events);
/// Takes a profile's row of costs out of one that has all memory events.
void memory_pick_costs(unsigned events, const int64_t all[MEMORY_EVENTS], int64_t *picked);
/// Once the profile has its costs.
MUST_USE quern_error *memory_choose_default(quern_profile *profile);
