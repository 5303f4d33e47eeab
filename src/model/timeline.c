#include "model/timeline.h"

#include "model/heap_history.h"

enum { MAX_COLUMNS = 2 * MAX_EVENTS };
enum { MOST_FIRST_SLICES = 2000, FEWEST_SLICES_WHILE_READING = 100 };

static int64_t saturate(int128 value)
{
    return (int64_t)MIN(value, INT64_MAX);
}

const char *time_axis_unit(enum time_axis axis)
{
    static const char *const units[] = {"nanoseconds", "instructions", "bytes"};
    return units[axis];
}

int64_t ticks_of(int64_t nanoseconds, uint64_t frequency)
{
    return frequency == NANOSECONDS_PER_SECOND
               ? nanoseconds
               : saturate(((int128)nanoseconds * frequency + NANOSECONDS_PER_SECOND - 1) /
                          NANOSECONDS_PER_SECOND);
}

struct interval ticks_between(struct interval nanoseconds, uint64_t frequency)
{
    return (struct interval){ticks_of(nanoseconds.from, frequency),
                             nanoseconds.to < INT64_MAX ? ticks_of(nanoseconds.to, frequency)
                                                        : INT64_MAX};
}

int64_t nanoseconds_of(int64_t ticks, uint64_t frequency)
{
    return frequency == NANOSECONDS_PER_SECOND
               ? ticks
               : saturate((int128)ticks * NANOSECONDS_PER_SECOND / frequency);
}

int64_t slice_start(const struct slicing *slicing, int64_t slice)
{
    return saturate(slicing->origin + (int128)slice * slicing->length / slicing->count);
}

int64_t slice_at(const struct slicing *slicing, int64_t nanoseconds)
{
    int128 past = MAX(nanoseconds - slicing->origin, 0);
    int128 slice = ((past + 1) * slicing->count - 1) / slicing->length;
    return (int64_t)MIN(slice, slicing->last);
}

static quern_error *append(struct timeline *timeline, size_t width, struct moment moment,
                           const int64_t *costs)
{
    TRY(array_append_sized(&timeline->costs, costs, width, sizeof *costs));
    return array_push(&timeline->moments, moment);
}

/// A stretch that only goes on with the last one becomes a part of it.
static quern_error *add_single(struct timeline *timeline, size_t width, struct moment moment,
                               const int64_t *costs)
{
    if (!timeline->moments.count || !moment.length || moment.calls)
        return append(timeline, width, moment, costs);
    struct moment *last = &array_last(&timeline->moments);
    int64_t *sums = cost_row(&timeline->costs, width, timeline->moments.count - 1);
    if (last->row != moment.row || last->input != moment.input ||
        last->time + last->length != moment.time || !(last->length || costs_are_zero(sums, width)))
        return append(timeline, width, moment, costs);
    last->length += moment.length;
    return costs_add(sums, costs, width);
}

static void find_slice(struct timeline *timeline, int64_t time)
{
    const struct slicing *slicing = &timeline->slicing;
    if (time >= timeline->recent_from && time < timeline->recent_to)
        return;
    int64_t slice = slice_at(slicing, nanoseconds_of(time, timeline->frequency));
    timeline->recent_slice = slice;
    timeline->recent_from = ticks_of(slice_start(slicing, slice), timeline->frequency);
    timeline->recent_to = slice < slicing->last
                              ? ticks_of(slice_start(slicing, slice + 1), timeline->frequency)
                              : INT64_MAX;
}

static quern_error *find_cell(struct timeline *timeline, uint32_t row, uint32_t *id)
{
    struct timeline_cell cell = {timeline->recent_slice, row};
    if (row >= timeline->recent_cells.count)
        TRY(array_resize(&timeline->recent_cells, (size_t)row + 1));
    uint32_t *recent = &timeline->recent_cells.items[row];
    if (*recent && timeline->moments.items[*recent - 1].time == timeline->recent_from)
        *id = *recent - 1;
    else
        TRY(set_intern(&timeline->cells, &cell, id));
    *recent = *id + 1;
    return NULL;
}

static quern_error *add_to_slice(struct timeline *timeline, size_t width, struct moment moment,
                                 const int64_t *costs)
{
    uint32_t id;
    TRY(find_cell(timeline, moment.row, &id));
    if (id == timeline->moments.count)
        return append(timeline, width,
                      (struct moment){timeline->recent_from, 0, moment.row, moment.calls}, costs);
    uint32_t *calls = &timeline->moments.items[id].calls;
    if (__builtin_add_overflow(*calls, moment.calls, calls))
        return error_overflow();
    return costs_add(cost_row(&timeline->costs, width, id), costs, width);
}

/// Adds what lies in the moment's first slice, and leaves the rest in `moment` and `costs`.
static quern_error *add_first_part(struct timeline *timeline, size_t width, struct moment *moment,
                                   int64_t *costs)
{
    find_slice(timeline, moment->time);
    int64_t length = MIN(moment->length, timeline->recent_to - moment->time), part[MAX_COLUMNS];
    length = length > 0 ? length : moment->length;
    for (size_t event = 0; event < width; event++) {
        part[event] = length == moment->length
                          ? costs[event]
                          : (int64_t)scale_rounded(costs[event], length, moment->length);
        costs[event] -= part[event];
    }
    TRY(add_to_slice(timeline, width, *moment, part));
    *moment = (struct moment){moment->time + length, moment->length - length, moment->row};
    return NULL;
}

quern_error *timeline_keep_within_limit(struct timeline *timeline, size_t width)
{
    size_t most = timeline->most_moments;
    if (!most || timeline->moments.count <= most)
        return NULL;
    TRY(timeline_shrink(timeline, width, most / 2, FEWEST_SLICES_WHILE_READING));
    timeline->most_moments = MAX(most, 2 * timeline->moments.count);
    return NULL;
}

quern_error *timeline_add(struct timeline *timeline, size_t width, struct moment moment,
                          const int64_t *costs)
{
    if (!timeline->slicing.count) {
        TRY(add_single(timeline, width, moment, costs));
        return timeline_keep_within_limit(timeline, width);
    }
    find_slice(timeline, moment.time);
    if (moment.length <= timeline->recent_to - moment.time) {
        TRY(add_to_slice(timeline, width, moment, costs));
        return timeline_keep_within_limit(timeline, width);
    }
    int64_t rest[MAX_COLUMNS];
    memcpy(rest, costs, width * sizeof *costs);
    do {
        TRY(add_first_part(timeline, width, &moment, rest));
        TRY(timeline_keep_within_limit(timeline, width));
    } while (moment.length);
    return NULL;
}

void timeline_start_like(struct timeline *into, const struct timeline *from)
{
    *into = (struct timeline){from->exists,
                              from->lacks_lines,
                              from->frequency,
                              from->from,
                              from->to,
                              from->end,
                              .most_moments = from->most_moments,
                              .slicing = from->slicing,
                              .is_of_heap = from->is_of_heap,
                              .axis = from->axis};
}

/// The slices are no shorter than before, and start where some did.
static quern_error *slice_anew(struct timeline *timeline, size_t width, struct slicing slicing)
{
    SCOPED(timeline_free) struct timeline old = *timeline;
    timeline_start_like(timeline, &old);
    timeline->slicing = slicing;
    if (old.is_of_heap)
        return heap_add_sliced(timeline, &old, width);
    TRY(array_append(&timeline->async_spans, &old.async_spans));
    for (size_t i = 0; i < old.moments.count; i++) {
        struct moment moment = old.moments.items[i];
        do
            TRY(add_first_part(timeline, width, &moment, cost_row(&old.costs, width, i)));
        while (moment.length);
    }
    return NULL;
}

quern_error *timeline_merge(struct timeline *into, const struct timeline *from, size_t width,
                            const struct row_fate *fates)
{
    if (!into->exists || !from->exists || into->frequency != from->frequency ||
        into->is_of_heap != from->is_of_heap || into->axis != from->axis) {
        timeline_free(into);
        return NULL;
    }
    TRY(array_append(&into->async_spans, &from->async_spans));
    into->lacks_lines |= from->lacks_lines;
    into->from = MIN(into->from, from->from);
    into->to = MAX(into->to, from->to);
    into->end = MAX(into->end, from->end);
    if (from->slicing.length > into->slicing.length)
        TRY(slice_anew(into, width, from->slicing));
    uint32_t first_state = (uint32_t)into->states.count;
    TRY(array_append(&into->states, &from->states));
    for (size_t i = 0; i < from->moments.count; i++) {
        struct moment moment = from->moments.items[i];
        struct row_fate fate = fates ? fates[moment.row] : (struct row_fate){moment.row};
        moment.row = fate.row;
        moment.calls = fate.loses_calls ? 0 : moment.calls;
        moment.state += first_state;
        if (moment.row != NO_INDEX)
            TRY((into->is_of_heap ? append : timeline_add)(into, width, moment,
                                                           cost_row(&from->costs, width, i)));
    }
    return NULL;
}

/// Of a stretch's cost, what lies before `time`.
static int64_t cost_until(struct moment moment, int64_t cost, int64_t time)
{
    return (int64_t)scale_rounded(cost, time - moment.time, moment.length);
}

quern_error *timeline_add_range(struct timeline *into, const struct timeline *from, size_t width,
                                struct interval nanoseconds)
{
    struct interval ticks = ticks_between(nanoseconds, from->frequency);
    int64_t start = ticks.from, end = ticks.to;
    into->from = MAX(into->from, nanoseconds.from);
    into->to = MIN(into->to, nanoseconds.to);
    for (size_t i = 0; i < from->moments.count; i++) {
        struct moment whole = from->moments.items[i], part = whole;
        const int64_t *costs = cost_row(&from->costs, width, i);
        int64_t share[MAX_COLUMNS];
        part.time = MAX(whole.time, start);
        part.length = MIN(whole.time + whole.length, end) - part.time;
        part.calls = whole.time < start ? 0 : whole.calls;
        if (part.time >= end || part.length < 0 || (whole.length && !part.length))
            continue;
        for (size_t event = 0; part.length < whole.length && event < width; event++)
            share[event] = cost_until(whole, costs[event], part.time + part.length) -
                           cost_until(whole, costs[event], part.time);
        TRY(timeline_add(into, width, part, part.length < whole.length ? share : costs));
    }
    return NULL;
}

void timeline_renumber(struct timeline *timeline, const uint32_t *new_rows)
{
    for (size_t i = 0; i < timeline->moments.count; i++)
        timeline->moments.items[i].row = new_rows[timeline->moments.items[i].row];
    for (size_t i = 0; i < timeline->cells.count; i++)
        timeline->cells.items[i].row = timeline->moments.items[i].row;
    index_free(&timeline->cells.index);
    array_free(&timeline->recent_cells);
}

void timeline_set_input(struct timeline *timeline, uint32_t input)
{
    for (size_t i = 0; input && !timeline->slicing.count && i < timeline->moments.count; i++)
        timeline->moments.items[i].input = input;
}

/// 1, 2, 10, 20, 100 and so on, of which each divides the next.
static int64_t next_round_length(int64_t length)
{
    int64_t first_digit = length;
    while (first_digit >= 10)
        first_digit /= 10;
    return !length ? 1 : length * (first_digit == 1 ? 2 : 5);
}

struct slicing round_slicing(int64_t extent, int64_t most)
{
    int64_t length = 1;
    while (extent / length > most)
        length = next_round_length(length);
    return (struct slicing){0, length, 1, INT64_MAX};
}

quern_error *timeline_shrink(struct timeline *timeline, size_t width, size_t most,
                             int64_t fewest_slices)
{
    int64_t first = INT64_MAX, last = 0;
    for (size_t i = 0; i < timeline->moments.count; i++) {
        first = MIN(first, timeline->moments.items[i].time);
        last = MAX(last, timeline->moments.items[i].time + timeline->moments.items[i].length);
    }
    int64_t extent = nanoseconds_of(last - MIN(first, last), timeline->frequency);
    while (timeline->moments.count > most) {
        struct slicing slicing = round_slicing(extent, MOST_FIRST_SLICES);
        slicing.length = MAX(slicing.length, next_round_length(timeline->slicing.length));
        if (timeline->slicing.count && extent / slicing.length < fewest_slices)
            break;
        TRY(slice_anew(timeline, width, slicing));
    }
    return NULL;
}

void timeline_free(struct timeline *timeline)
{
    array_free(&timeline->moments);
    array_free(&timeline->costs);
    array_free(&timeline->async_spans);
    array_free(&timeline->states);
    set_free(&timeline->cells);
    array_free(&timeline->recent_cells);
    *timeline = (struct timeline){0};
}
