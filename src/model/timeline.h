// When the costs of a profile's rows arose. Times count from the start of each input.
#pragma once

#include "base/index.h"
#include "base/number.h"
#include "model/costs.h"
#include "model/time_range.h"

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/// A sample, a stretch of time in which a span was the innermost, or the sum of a row in a slice.
struct moment {
    int64_t time, length; ///< In ticks. Only a stretch has a length, along which its costs lie.
    uint32_t row;
    uint32_t calls; ///< So many spans of the row begin with it.
    uint32_t input; ///< Which one, from 0, since each has a time of its own. Slices do not tell.
    uint32_t state; ///< Of a heap: the one that it leads to.
};

/// The heap at some time. See heap_history.h.
struct heap_state {
    int64_t time, until;          ///< In ticks.
    int64_t size;                 ///< In bytes: all of it, whatever the filters leave.
    int64_t overhead, stack_size; ///< Beside that, where the profiler tells.
    bool starts_input;
    bool is_snapshot;  ///< Nothing is known of the time around it.
    bool lacks_stacks; ///< It has only its size.
    bool is_marked;    ///< As the peak, by the profiler.
};

/// What a tick is. The others count as nanoseconds, but have no ranges.
enum time_axis { AXIS_TIME, AXIS_INSTRUCTIONS, AXIS_BYTES };

/// "nanoseconds", "instructions" or "bytes".
const char *time_axis_unit(enum time_axis axis);

/// From `origin` on there are `count` slices in every `length` nanoseconds. Zeroed, there are none.
struct slicing {
    int64_t origin, length, count;
    int64_t last; ///< This slice takes all that comes later.
};

/// It belongs to no stack and costs nothing.
struct async_span {
    int64_t from, to;
    uint32_t name; ///< In the profile's strings.
};

struct timeline_cell {
    int64_t slice, row;
};

struct timeline {
    bool exists;        ///< Then it accounts for every cost of every row.
    bool lacks_lines;   ///< A moment's row has the right functions, but not the right line.
    uint64_t frequency; ///< Ticks per second.
    int64_t from, to;   ///< In nanoseconds: what the time ranges leave of the inputs.
    int64_t end;        ///< In nanoseconds: that of the longest input.
    ARRAY(struct moment) moments;
    cost_array costs; ///< A row per moment.
    ARRAY(struct async_span) async_spans;
    /// Unless it is 0, more moments than this are summed by slices of a round length.
    size_t most_moments;
    struct slicing slicing;
    bool is_of_heap;
    enum time_axis axis;
    ARRAY(struct heap_state) states;
    SET(struct timeline_cell) cells; ///< One per moment, if there are slices and no heap.
    // Shortcuts, since a moment mostly lies in the slice of the one before.
    int64_t recent_slice, recent_from, recent_to;
    index_array recent_cells; ///< By row, plus one.
};

static inline bool timeline_has_ranges(const struct timeline *timeline)
{
    return timeline->exists && timeline->axis == AXIS_TIME;
}

/// The first tick that is not before this time.
int64_t ticks_of(int64_t nanoseconds, uint64_t frequency);
/// Likewise for both ends. An open end stays open.
struct interval ticks_between(struct interval nanoseconds, uint64_t frequency);
/// The last nanosecond that is not after this tick.
int64_t nanoseconds_of(int64_t ticks, uint64_t frequency);

/// In nanoseconds.
int64_t slice_start(const struct slicing *slicing, int64_t slice);
int64_t slice_at(const struct slicing *slicing, int64_t nanoseconds);

/// `width` is the number of columns of costs, here and below: at most twice MAX_EVENTS.
MUST_USE quern_error *timeline_add(struct timeline *timeline, size_t width, struct moment moment,
                                   const int64_t *costs);

/// Where a row of one timeline goes in another.
struct row_fate {
    uint32_t row; ///< NO_INDEX drops its moments.
    bool loses_calls;
};

/// Makes `into`, which is zeroed, a timeline like `from` but without moments.
void timeline_start_like(struct timeline *into, const struct timeline *from);
/// Adds the moments of `from`. `fates` is by its rows, or NULL if they stay. Unless both exist and
/// have one clock, `into` ceases to exist.
MUST_USE quern_error *timeline_merge(struct timeline *into, const struct timeline *from,
                                     size_t width, const struct row_fate *fates);
/// Adds the part of `from` that lies in a range, to which it narrows `into`. The rows stay.
MUST_USE quern_error *timeline_add_range(struct timeline *into, const struct timeline *from,
                                         size_t width, struct interval nanoseconds);
/// Gives its moments other rows, of which none is NO_INDEX.
void timeline_renumber(struct timeline *timeline, const uint32_t *new_rows);
/// Says that all its moments are of this input.
void timeline_set_input(struct timeline *timeline, uint32_t input);
/// The shortest round slices of which an extent in nanoseconds has at most `most`.
struct slicing round_slicing(int64_t extent, int64_t most);
/// Sums it by ever longer slices, until it has at most `most` moments or `fewest_slices` slices.
MUST_USE quern_error *timeline_shrink(struct timeline *timeline, size_t width, size_t most,
                                      int64_t fewest_slices);
/// Shrinks it if it has more than `most_moments`.
MUST_USE quern_error *timeline_keep_within_limit(struct timeline *timeline, size_t width);
void timeline_free(struct timeline *timeline);
