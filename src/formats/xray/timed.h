// The steps of a replay that differ where time is asked for. Until the paths become rows, a moment
// of the timeline has its path for a row.
#pragma once

#include "formats/xray/replay.h"

/// Notes the least and the greatest stamp.
static inline void timed_measure(struct replay *replay, const struct record *records, size_t count)
{
    uint64_t least = replay->first_stamp, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, records[i].stamp);
        greatest = MAX(greatest, records[i].stamp);
    }
    replay->first_stamp = least;
    replay->paths->reading->clock->moments += count;
    if (count)
        clock_reach(replay->paths->reading->clock, greatest);
}

MUST_USE static inline quern_error *timed_enter(struct clock *clock, struct open_call *call)
{
    call->is_outside = !clock_keeps(clock, call->entered);
    struct moment moment = {clock_offset(clock, call->entered), 0, call->cursor.path, 1};
    return call->is_outside ? NULL : clock_note(clock, &(struct sample){0}, moment);
}

/// Gives a call the ticks between two stamps that are kept.
MUST_USE static inline quern_error *timed_charge(struct clock *clock, struct open_call *call,
                                                 uint64_t from, uint64_t to)
{
    int64_t end = call->id ? clock_offset(clock, to) : 0, ticks;
    struct sample sample = {.costs = &ticks};
    for (int64_t at = clock_offset(clock, from); at < end; at += ticks) {
        bool is_kept = clock_next_part(clock, at, end, &ticks);
        if (is_kept && __builtin_add_overflow(call->ticks, ticks, &call->ticks))
            return error_overflow();
        TRY(is_kept ? clock_note(clock, &sample, (struct moment){at, ticks, call->cursor.path})
                    : clock_drop(clock, &sample));
    }
    return NULL;
}
