#include "analysis/views/slices.h"

#include "analysis/views/breakdown.h"
#include "analysis/views/heap_slices.h"
#include "model/share.h"
#include "model/threads.h"

enum { MOST_ROUND_SLICES = 30, MOST_ROWS = 10000000 };

int64_t round_step(int64_t length, int64_t most)
{
    static const int digits[] = {1, 2, 5};
    for (int step = 0;; step++) {
        int64_t round = digits[step % 3] * power_of_ten(step / 3);
        if ((length - 1) / round < most || round > INT64_MAX / 2)
            return round;
    }
}

struct slicing slicing_of(struct interval extent, size_t count)
{
    int64_t length = MAX(extent.to - extent.from, 1), round = round_step(length, MOST_ROUND_SLICES);
    return count ? (struct slicing){extent.from, length, (int64_t)count, (int64_t)count - 1}
                 : (struct slicing){extent.from, round, 1, (length - 1) / round};
}

static int64_t round_up(int64_t value, int64_t step)
{
    return (int64_t)MIN(((int128)value + step - 1) / step * step, INT64_MAX / step * step);
}

struct slicing slicing_to_fit(struct interval extent, int64_t step, size_t most)
{
    // Two slices always do, even for an extent that lies across a border.
    most = MAX(most, 2);
    int64_t end = MAX(extent.to - 1, extent.from), length = (end - extent.from) / (int64_t)most + 1;
    for (int64_t unit = 1;; length++) {
        while (length / unit >= 100)
            unit *= 10;
        length = round_up(length, MAX(unit, step));
        int64_t first = extent.from / length, last = end / length - first;
        if (last < (int64_t)most)
            return (struct slicing){first * length, length, 1, last};
    }
}

struct slicer {
    struct slices *slices;
    const quern_profile *profile;
    uint32_t *thread_of; ///< By label set.
    uint32_t *track_of;  ///< By thread; NO_INDEX for one that is left out.
};

struct ranked_thread {
    struct slice_track track;
    uint32_t thread;
    bool has_rows;
};

static int compare_threads(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct ranked_thread *left = a, *right = b;
    if (left->has_rows != right->has_rows)
        return ORDER(right->has_rows, left->has_rows);
    int order = ORDER(magnitude(right->track.total), magnitude(left->track.total));
    return order ? order : span_compare(left->track.thread, right->track.thread);
}

static quern_error *choose_threads(struct slicer *slicer, size_t most)
{
    struct slices *slices = slicer->slices;
    const struct stacks *stacks = &slicer->profile->stacks;
    SCOPED(pool_free) struct pool names = {0};
    struct ranked_thread *threads;
    TRY(number_threads(slicer->profile, &names, &slices->arena, &slicer->thread_of));
    size_t count = pool_count(&names);
    TRY(arena_new(&slices->arena, &threads, count));
    TRY(arena_new_indexes(&slices->arena, &slicer->track_of, count));
    for (uint32_t i = 0; i < count; i++) {
        threads[i].thread = i;
        TRY(arena_copy(&slices->arena, i ? pool_get(&names, i) : UNKNOWN_NAME,
                       &threads[i].track.thread));
    }
    for (size_t row = 0; row < stacks->rows.count; row++) {
        struct ranked_thread *thread = &threads[slicer->thread_of[stacks->rows.items[row].labels]];
        thread->has_rows = true;
        TRY(cost_add(&thread->track.total, row_costs(slicer->profile, row)[slices->event]));
    }
    sort_items(threads, count, sizeof *threads, compare_threads, NULL);
    for (uint32_t i = 0; i < count && threads[i].has_rows; i++) {
        slices->tracks_left_out += most && i >= most;
        if (most && i >= most)
            continue;
        slicer->track_of[threads[i].thread] = i;
        TRY(array_push(&slices->tracks, threads[i].track));
    }
    return NULL;
}

static quern_error *add_rows(struct slices *slices, const quern_profile *profile,
                             struct slice_track *track)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    int64_t *costs;
    TRY(arena_new(&slices->arena, &track->rows, slices->count));
    TRY(arena_new(&slices->arena, &costs, slices->count * event_count(profile)));
    for (size_t i = 0; i < slices->count; i++) {
        int64_t to = slice_start(&timeline->slicing, (int64_t)i + 1);
        track->rows[i] =
            (struct slice_row){slice_start(&timeline->slicing, (int64_t)i), MIN(to, timeline->to),
                               costs + i * event_count(profile), NO_INDEX};
    }
    return NULL;
}

struct contender {
    uint32_t track, slice, function;
};

static quern_error *add_moments(const struct slicer *slicer)
{
    const quern_profile *profile = slicer->profile;
    const struct timeline *timeline = &profile->stacks.timeline;
    struct slice_track *tracks = slicer->slices->tracks.items;
    size_t width = event_count(profile);
    SCOPED_SET(struct contender) contenders = {0};
    SCOPED(array_free) cost_array sums = {0};
    for (size_t i = 0; i < timeline->moments.count; i++) {
        struct row row = profile->stacks.rows.items[timeline->moments.items[i].row];
        struct contender key = {
            slicer->track_of ? slicer->track_of[slicer->thread_of[row.labels]] : 0,
            (uint32_t)timeline->cells.items[i].slice, stack_location(profile, row.stack)->function};
        const int64_t *costs = cost_row(&timeline->costs, width, i);
        uint32_t id;
        if (key.track == NO_INDEX)
            continue;
        TRY(costs_add(tracks[key.track].rows[key.slice].self, costs, width));
        TRY(set_intern(&contenders, &key, &id));
        TRY(array_resize(&sums, contenders.count));
        TRY(cost_add(&sums.items[id], costs[slicer->slices->event]));
    }
    for (size_t i = 0; i < contenders.count; i++) {
        struct contender key = contenders.items[i];
        slice_row_offer(&tracks[key.track].rows[key.slice], profile, key.function, sums.items[i]);
    }
    return NULL;
}

quern_error *slices_make(struct slices *slices, const quern_profile *profile, size_t event,
                         bool by_thread, size_t most_threads)
{
    struct slicer slicer = {slices, profile};
    slices->event = event;
    slices->count = (size_t)profile->stacks.timeline.slicing.last + 1;
    bool is_of_heap = profile->stacks.timeline.is_of_heap;
    TRY(by_thread && !is_of_heap
            ? choose_threads(&slicer, most_threads)
            : array_push(&slices->tracks,
                         (struct slice_track){SPAN(""), profile->totals.items[event]}));
    if (slices->tracks.count * slices->count > MOST_ROWS)
        return error_usage("%zu threads with %zu slices each are more than %d rows; ask for fewer",
                           slices->tracks.count, slices->count, MOST_ROWS);
    for (size_t i = 0; i < slices->tracks.count; i++)
        TRY(add_rows(slices, profile, &slices->tracks.items[i]));
    return is_of_heap ? heap_slices_fill(slices, profile) : add_moments(&slicer);
}

quern_error *slices_make_anew(struct slices *slices, const quern_profile *profile, size_t event,
                              bool by_thread, size_t most_threads, struct interval extent,
                              struct slicing slicing)
{
    SCOPED(timeline_free) struct timeline sliced = {0};
    SCOPED_PROFILE(part);
    TRY(profile_share(&part, profile));
    struct timeline *timeline = &part.stacks.timeline;
    timeline_start_like(&sliced, timeline);
    sliced.slicing = timeline->slicing = slicing;
    sliced.most_moments = 0;
    timeline->to = MIN(timeline->to, extent.to);
    if (!timeline->is_of_heap) {
        TRY(timeline_add_range(&sliced, &profile->stacks.timeline, event_count(profile), extent));
        *timeline = sliced;
    }
    return slices_make(slices, &part, event, by_thread, most_threads);
}

bool has_snapshots(const quern_profile *profile)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    return profile->origin.inputs == 1 && timeline->states.count &&
           timeline->states.items[0].is_snapshot;
}

quern_error *slices_of_snapshots(struct slices *slices, const quern_profile *profile, size_t event)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    struct slice_track track = {SPAN(""), profile->totals.items[event]};
    slices->event = event;
    TRY(arena_new(&slices->arena, &track.rows, timeline->states.count));
    for (size_t i = 0; i < timeline->states.count; i++) {
        const struct heap_state *state = &timeline->states.items[i];
        int64_t time = nanoseconds_of(state->time, timeline->frequency);
        if (state->lacks_stacks && profile->origin.has_filters)
            continue;
        struct slice_row *row = &track.rows[slices->count++];
        *row = (struct slice_row){time, MAX(time, timeline->to), .hottest = NO_INDEX,
                                  .snapshot = state};
        TRY(arena_new(&slices->arena, &row->self, event_count(profile)));
        if (row > track.rows)
            row[-1].to = time;
    }
    TRY(array_push(&slices->tracks, track));
    return heap_slices_fill(slices, profile);
}

void slices_free(struct slices *slices)
{
    array_free(&slices->tracks);
    arena_free(&slices->arena);
}
