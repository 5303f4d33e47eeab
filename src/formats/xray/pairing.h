// Pairs the entries and exits of a batch of one thread's records. It needs no earlier record, so
// batches can be paired side by side.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/cache.h"

enum record_kind { RECORD_ENTRY, RECORD_EXIT, RECORD_TAIL_EXIT, RECORD_ENTRY_WITH_ARGUMENT };

static inline bool is_exit(uint32_t kind)
{
    return kind - RECORD_EXIT <= RECORD_TAIL_EXIT - RECORD_EXIT;
}

struct record {
    uint64_t stamp;
    uint32_t id, kind;
};

enum { REPLAY_BATCH = 512, MOST_CALLS = 2 * REPLAY_BATCH + 2 };

/// The calls from `first_old` on were open before the batch, and all but that one end in it. Those
/// from `first_new` to `end` start in it.
struct calls {
    bool is_regular; ///< The clock never steps back, and each new call's exit has its id.
    size_t first_old, first_new, end;
    size_t innermost; ///< After the last record.
    uint64_t first_stamp, last_stamp;
    uint16_t callers[MOST_CALLS];
    uint32_t ids[MOST_CALLS]; ///< Of an old call, that in its exit.
    uint64_t ticks[MOST_CALLS];
};

/// Takes up to a batch of records, but not none.
void pair_records(struct calls *calls, const struct record *records, size_t count);
/// Fetches the parts that the calls of `count` records most likely take.
void prefetch_calls(const struct calls *calls, size_t count, enum access access);
