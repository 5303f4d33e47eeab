// A profile's cost in each slice of its time, as a whole or by thread.
#pragma once

#include "model/profile.h"
#include "model/time_range.h"

enum { MOST_SLICES = 100000 };

/// `count` equal slices of an extent in nanoseconds, or with 0 a few of a round length.
struct slicing slicing_of(struct interval extent, size_t count);

/// The shortest length of 1, 2 or 5 times a power of ten that covers `length` in `most` steps.
int64_t round_step(int64_t length, int64_t most);
/// For a picture: nearly `most` slices of an extent, whose length has two digits. Their borders are
/// multiples of `step`, which is 0 or the length of a timeline's own slices.
struct slicing slicing_to_fit(struct interval extent, int64_t step, size_t most);

struct slice_row {
    int64_t from, to; ///< In nanoseconds. The last slice also has what lies on its end.
    int64_t *self;    ///< By event.
    uint32_t hottest; ///< The function with the most self cost, or NO_INDEX.
    int64_t hottest_cost;
    const struct heap_state *snapshot; ///< If the row is one, and no slice.
};

/// Makes the function the hottest if it is.
static inline void slice_row_offer(struct slice_row *row, const quern_profile *profile,
                                   uint32_t function, int64_t cost)
{
    if (cost > row->hottest_cost || (cost == row->hottest_cost && row->hottest != NO_INDEX &&
                                     function_compare(profile, function, row->hottest) < 0)) {
        row->hottest = function;
        row->hottest_cost = cost;
    }
}

struct slice_track {
    struct span thread; ///< Empty for the whole profile.
    int64_t total;
    struct slice_row *rows;
};

struct slices {
    size_t event, count;
    ARRAY(struct slice_track) tracks; ///< The hottest first.
    size_t tracks_left_out;
    struct arena arena;
};

/// The profile has a timeline with the slices of slicing_of(). With `by_thread` there are at most
/// `most_threads` tracks, unless that is 0.
MUST_USE quern_error *slices_make(struct slices *slices, const quern_profile *profile, size_t event,
                                  bool by_thread, size_t most_threads);
/// Likewise for any timeline, of which it takes the part `extent`, with slices from
/// slicing_to_fit().
MUST_USE quern_error *slices_make_anew(struct slices *slices, const quern_profile *profile,
                                       size_t event, bool by_thread, size_t most_threads,
                                       struct interval extent, struct slicing slicing);
/// Whether its timeline is one input's snapshots of a heap.
bool has_snapshots(const quern_profile *profile);
/// Then this gives a row for each. Under a filter those that have only a size are left out.
MUST_USE quern_error *slices_of_snapshots(struct slices *slices, const quern_profile *profile,
                                          size_t event);
void slices_free(struct slices *slices);
