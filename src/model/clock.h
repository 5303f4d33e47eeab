// The time of one input while it is read. A reader says when the input starts and ends, and gives
// each sample and span with its time. The clock drops what lies outside the ranges that were asked
// for, and fills the timeline.
#pragma once

#include "model/builder.h"
#include "model/time_range.h"

enum timeline_wish {
    TIMELINE_NONE,
    TIMELINE_IF_ANY, ///< Where the input has time. A long one is summed by slices.
    TIMELINE_SLICED,
    TIMELINE_WHOLE,
};

struct time_settings {
    time_ranges ranges; ///< Borrowed. With none, everything is kept.
    enum timeline_wish timeline;
    struct slicing slicing; ///< For TIMELINE_SLICED.
    bool never_slices;      ///< For TIMELINE_IF_ANY.
};

/// Whether an input without time has to be refused.
static inline bool time_is_required(const struct time_settings *settings)
{
    return settings->ranges.count || settings->timeline > TIMELINE_IF_ANY;
}

/// Start it with its first three members. Times are ticks from any origin.
struct clock {
    const struct time_settings *settings;
    quern_profile *profile;
    bool only_measures; ///< It keeps nothing, so the reader may skip all but the times.
    bool has_begun, has_end, has_stopped;
    int128 start, end;
    uint64_t frequency;
    uint64_t moments; ///< About how many there will be, if a first pass has counted them.
    intervals kept;
};

/// Whether the reader has to give times. If not, the functions below cost next to nothing.
static inline bool clock_is_wanted(const struct clock *clock)
{
    return !clock->has_stopped &&
           (clock->only_measures || clock->settings->ranges.count || clock->settings->timeline);
}

static inline bool clock_keeps_timeline(const struct clock *clock)
{
    return clock->profile->stacks.timeline.exists;
}

/// Says that the input lasts at least until `time`.
static inline void clock_reach(struct clock *clock, int128 time)
{
    clock->end = clock->has_end ? MAX(clock->end, time) : time;
    clock->has_end = true;
}

/// Only the first call counts. Ranges that depend on the end need it to have been reached.
MUST_USE quern_error *clock_begin(struct clock *clock, int128 start, uint64_t frequency);
/// Likewise for a heap, whose times count from 0. See heap_history.h.
MUST_USE quern_error *clock_begin_heap(struct clock *clock, uint64_t frequency,
                                       enum time_axis axis);
/// For costs without a time: `refusal` if time is required, and else NULL, with no timeline.
MUST_USE quern_error *clock_stop(struct clock *clock, const char *refusal);

/// Since the start. What precedes that counts as on it.
static inline int64_t clock_offset(const struct clock *clock, int128 time)
{
    return (int64_t)MIN(MAX(time - clock->start, 0), INT64_MAX - 1);
}

/// Whether the time at the offset `at` is kept. Sets `*length` to how long that lasts, up to `end`.
bool clock_next_part(const struct clock *clock, int64_t at, int64_t end, int64_t *length);

static inline bool clock_keeps(const struct clock *clock, int128 time)
{
    int64_t length;
    return !clock_is_wanted(clock) ||
           clock_next_part(clock, clock_offset(clock, time), INT64_MAX, &length);
}

/// build_sample(), if the time is kept.
MUST_USE quern_error *clock_add_sample(struct clock *clock, const struct sample *sample,
                                       int128 time);
/// Gives `event` the time from `from` to `to` that is kept. With `begins` a span starts there,
/// which counts as a call if the profile counts any. `row.stack` is not the root.
MUST_USE quern_error *clock_add_span(struct clock *clock, struct row row, uint32_t event,
                                     int64_t from, int64_t to, bool begins);

// The two halves of clock_add_sample(), for a reader that has to add its rows by itself.

/// Counts the costs of a sample that is not kept toward the unfiltered totals.
MUST_USE quern_error *clock_drop(struct clock *clock, const struct sample *sample);
/// Puts the costs of a sample on the timeline, if there is one.
MUST_USE quern_error *clock_note(struct clock *clock, const struct sample *sample,
                                 struct moment moment);

/// In nanoseconds since the start: from the first time that is kept to the last, and the end.
MUST_USE quern_error *clock_kept_extent(const struct clock *clock, struct interval *extent,
                                        int64_t *end);
/// Once the profile has its totals: completes the unfiltered ones and the timeline, and takes out
/// the stacks that no kept cost has.
MUST_USE quern_error *clock_finish(struct clock *clock);
void clock_free(struct clock *clock);
