// Replays a trace's records into call paths.
#pragma once

#include "formats/xray/pairing.h"
#include "formats/xray/paths.h"

struct open_call {
    struct path_cursor cursor;
    uint32_t id;
    bool is_outside; ///< It began at a time that is not kept.
    uint64_t entered, ticks;
};

/// The root's ticks are never used.
MUST_USE static inline quern_error *call_add_ticks(struct open_call *call, uint64_t ticks)
{
    return __builtin_add_overflow(call->ticks, ticks, &call->ticks) && call->id ? error_overflow()
                                                                                : NULL;
}

struct thread {
    ARRAY(struct open_call) stack; ///< The first is the root, which has the id 0.
    size_t counted;                ///< So many calls, from the root, are in `open_counts`.
    uint64_t last_stamp;
};

struct thread_function {
    uint32_t thread, id;
};

struct replay {
    struct xray_paths *paths;
    ARRAY(struct thread) threads;
    uint32_t thread;
    SET(struct thread_function) counted;
    index_array open_counts;
    uint64_t steps_back, stray_exits, skipped_exits, endless_calls;
    uint64_t first_stamp; ///< The least, while the clock only measures.
};

/// Starts `paths` too. Free both even after an error.
MUST_USE quern_error *replay_start(struct replay *replay, struct xray_paths *paths,
                                   const struct reading *reading);
void replay_free(struct replay *replay);
/// Whether the fast paths may be taken, which keep neither times nor durations.
bool replay_only_sums(const struct replay *replay);
/// Ends the calls that are still open.
MUST_USE quern_error *replay_end_calls(struct replay *replay);
/// Adds a replay of other threads, whose calls have ended. `into` takes no records after that.
MUST_USE quern_error *replay_add(struct replay *into, struct replay *from);

/// Says whose the next records are.
MUST_USE quern_error *replay_thread(struct replay *replay, struct thread_key key);
/// The more at once, the faster.
MUST_USE quern_error *replay_records(struct replay *replay, const struct record *records,
                                     size_t count);
/// Likewise for a batch that was paired already, which needs replay_only_sums().
MUST_USE quern_error *replay_paired(struct replay *replay, const struct record *records,
                                    size_t count, const struct calls *calls);
/// Replays a batch if it is regular; else changes nothing. It does not note when calls were
/// entered.
MUST_USE quern_error *replay_regular(struct replay *replay, const struct calls *calls,
                                     bool *is_done);
/// Ends a thread's innermost call.
MUST_USE quern_error *replay_pop(struct replay *replay, struct thread *thread);

/// Runs a reader of records, ends the calls that are still open, warns and fills the profile.
MUST_USE quern_error *replay_input(const struct reading *reading,
                                   quern_error *(*read)(struct replay *replay));

// Each reads a log from its header on.
MUST_USE quern_error *xray_basic_read(struct replay *replay);
MUST_USE quern_error *xray_fdr_read(struct replay *replay);
