// Follows heaptrack's allocations and frees, to learn what was live at the peak and at the end.
#pragma once

#include "formats/memory/traces.h"
#include "model/heap_history.h"

#define HEAPTRACK_EVENTS \
    (BYTES_AND_COUNT(PEAK_BYTES) | BYTES_AND_COUNT(ALLOC_BYTES) | BYTES_AND_COUNT(LEAKED_BYTES) | \
     ONE_EVENT(TEMPORARY_COUNT))

/// The highest that the heap has been in some stretch of time. Each new one gets a number.
struct high_mark {
    int64_t size;
    uint64_t number;
};

/// Start it with ledger_start().
struct ledger {
    struct traces *traces;
    struct clock *clock;
    ARRAY(struct block_kind) kinds;
    int64_t time, size, count;
    bool is_kept;            ///< Of this time.
    uint32_t last_allocated; ///< The kind of the last heap call if it allocated, or NO_INDEX.
    struct high_mark peak;   ///< Of the time that is kept.
    int64_t whole[MEMORY_EVENTS];

    // For a timeline, which gets two states for each period.
    bool has_history;
    int64_t period_start;
    struct high_mark period_peak;
    ARRAY(struct kind_in_period) in_period;
    index_array changed; ///< Kinds.
    struct heap_changes changes;
};

MUST_USE quern_error *ledger_start(struct ledger *ledger, struct traces *traces);
/// Blocks of one size from one trace. Kinds are numbered from 0.
MUST_USE quern_error *ledger_add_kind(struct ledger *ledger, int64_t size, uint32_t trace);
MUST_USE quern_error *ledger_allocate(struct ledger *ledger, uint32_t kind);
MUST_USE quern_error *ledger_release(struct ledger *ledger, uint32_t kind);
/// In milliseconds. An earlier time changes nothing.
MUST_USE quern_error *ledger_advance(struct ledger *ledger, int64_t time);
/// Gives the profile its costs.
MUST_USE quern_error *ledger_finish(struct ledger *ledger);
void ledger_free(struct ledger *ledger);
