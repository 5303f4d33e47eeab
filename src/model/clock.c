#include "model/clock.h"

#include "model/remap.h"

enum { MOST_SINGLE_MOMENTS = 400000, MOST_FORESEEN_SLICES = 500 };

static int64_t length_of(const struct clock *clock)
{
    return clock->has_end ? clock_offset(clock, clock->end) : 0;
}

static quern_error *resolve(const struct clock *clock, intervals *kept)
{
    const time_ranges *ranges = &clock->settings->ranges;
    return ranges->count ? time_ranges_resolve(ranges, length_of(clock), clock->frequency, kept)
                         : array_push(kept, (struct interval){0, INT64_MAX});
}

/// Where single moments are sure to be too many, this saves slicing them again and again.
static quern_error *foresee_slices(struct clock *clock)
{
    struct interval extent;
    int64_t end;
    TRY(clock_kept_extent(clock, &extent, &end));
    if ((int128)clock->moments * (extent.to - extent.from) > (int128)4 * MOST_SINGLE_MOMENTS * end)
        clock->profile->stacks.timeline.slicing =
            round_slicing(extent.to - extent.from, MOST_FORESEEN_SLICES);
    return NULL;
}

quern_error *clock_begin(struct clock *clock, int128 start, uint64_t frequency)
{
    const struct time_settings *settings = clock->settings;
    if (clock->has_begun || !clock_is_wanted(clock))
        return NULL;
    clock->has_begun = true;
    clock->start = start;
    clock->frequency = frequency;
    bool needs_rate = time_ranges_have(&settings->ranges, EDGE_AFTER_START) ||
                      time_ranges_have(&settings->ranges, EDGE_BEFORE_END) ||
                      settings->timeline > TIMELINE_IF_ANY;
    if (!frequency && needs_rate)
        return error_new("it does not say how fast its clock runs, so it has no times; only a "
                         "range in percent can be taken of it");
    if (clock->only_measures)
        return NULL;
    bool is_bounded = settings->timeline == TIMELINE_IF_ANY && !settings->never_slices;
    if (settings->timeline && frequency)
        clock->profile->stacks.timeline =
            (struct timeline){.exists = true,
                              .frequency = frequency,
                              .most_moments = is_bounded ? MOST_SINGLE_MOMENTS : 0,
                              .slicing = settings->slicing};
    TRY(resolve(clock, &clock->kept));
    return is_bounded && frequency ? foresee_slices(clock) : NULL;
}

quern_error *clock_begin_heap(struct clock *clock, uint64_t frequency, enum time_axis axis)
{
    if (clock->settings->timeline == TIMELINE_WHOLE)
        return error_new("a heap has no calls to put in their order; 'quern timeline' shows its "
                         "size over time");
    TRY(clock_begin(clock, 0, frequency));
    struct timeline *timeline = &clock->profile->stacks.timeline;
    timeline->is_of_heap = timeline->exists;
    timeline->axis = axis;
    return NULL;
}

quern_error *clock_stop(struct clock *clock, const char *refusal)
{
    if (time_is_required(clock->settings))
        return error_new("%s", refusal);
    clock->has_stopped = true;
    timeline_free(&clock->profile->stacks.timeline);
    return NULL;
}

bool clock_next_part(const struct clock *clock, int64_t at, int64_t end, int64_t *length)
{
    size_t low = 0, high = clock->kept.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (clock->kept.items[middle].to <= at)
            low = middle + 1;
        else
            high = middle;
    }
    struct interval next =
        low < clock->kept.count ? clock->kept.items[low] : (struct interval){INT64_MAX, INT64_MAX};
    *length = MIN(end, next.from <= at ? next.to : next.from) - at;
    return next.from <= at;
}

quern_error *clock_drop(struct clock *clock, const struct sample *sample)
{
    cost_array *dropped = &clock->profile->unfiltered_totals;
    if (!dropped->count)
        TRY(array_resize(dropped, event_count(clock->profile)));
    return sample_add_costs(sample, dropped->items, dropped->count);
}

quern_error *clock_note(struct clock *clock, const struct sample *sample, struct moment moment)
{
    if (!clock_keeps_timeline(clock))
        return NULL;
    size_t width = event_count(clock->profile);
    int64_t costs[MAX_EVENTS];
    memset(costs, 0, width * sizeof *costs);
    TRY(sample_add_costs(sample, costs, width));
    return timeline_add(&clock->profile->stacks.timeline, width, moment, costs);
}

static quern_error *add_kept(struct clock *clock, const struct sample *sample, struct moment moment)
{
    TRY(build_sample(clock->profile, sample, &moment.row));
    return clock_note(clock, sample, moment);
}

quern_error *clock_add_sample(struct clock *clock, const struct sample *sample, int128 time)
{
    return clock_keeps(clock, time)
               ? add_kept(clock, sample, (struct moment){clock_offset(clock, time)})
               : clock_drop(clock, sample);
}

quern_error *clock_add_span(struct clock *clock, struct row row, uint32_t event, int64_t from,
                            int64_t to, bool begins)
{
    int64_t cost;
    if (__builtin_sub_overflow(to, from, &cost))
        return error_overflow();
    struct sample sample = {row.stack, row.labels, &cost, &event, 1};
    if (!clock_is_wanted(clock)) {
        sample.calls = begins && clock->profile->origin.counts_calls;
        return cost || sample.calls ? build_sample(clock->profile, &sample, NULL) : NULL;
    }
    struct sample call = {row.stack, row.labels, .calls = clock->profile->origin.counts_calls};
    if (begins && (call.calls || clock_keeps_timeline(clock)) && clock_keeps(clock, from))
        TRY(add_kept(clock, &call, (struct moment){clock_offset(clock, from), .calls = 1}));

    int64_t at = clock_offset(clock, from), end = clock_offset(clock, to);
    // This much lies before the start.
    cost -= end - at;
    if (cost)
        TRY(clock_add_sample(clock, &sample, from));
    for (; at < end; at += cost) {
        bool is_kept = clock_next_part(clock, at, end, &cost);
        TRY(is_kept ? add_kept(clock, &sample, (struct moment){at, cost})
                    : clock_drop(clock, &sample));
    }
    return NULL;
}

quern_error *clock_kept_extent(const struct clock *clock, struct interval *extent, int64_t *end)
{
    SCOPED(array_free) intervals kept = {0};
    TRY(resolve(clock, &kept));
    int64_t length = length_of(clock);
    *end = nanoseconds_of(length, clock->frequency);
    *end += *end < INT64_MAX && ticks_of(*end, clock->frequency) < length;
    *extent = (struct interval){*end, *end};
    if (kept.count && kept.items[0].from <= length)
        extent->from = nanoseconds_of(kept.items[0].from, clock->frequency);
    if (kept.count && array_last(&kept).to < length)
        extent->to = nanoseconds_of(array_last(&kept).to, clock->frequency);
    return NULL;
}

quern_error *clock_finish(struct clock *clock)
{
    quern_profile *profile = clock->profile;
    struct timeline *timeline = &profile->stacks.timeline;
    if (timeline->exists) {
        struct interval extent;
        TRY(clock_kept_extent(clock, &extent, &timeline->end));
        timeline->from = extent.from;
        timeline->to = extent.to;
    }
    if (!clock->settings->ranges.count)
        return NULL;
    profile->origin.has_time_range = true;
    TRY(array_resize(&profile->unfiltered_totals, event_count(profile)));
    TRY(costs_add(profile->unfiltered_totals.items, profile->totals.items, event_count(profile)));
    return stacks_drop_unused(profile);
}

void clock_free(struct clock *clock)
{
    array_free(&clock->kept);
}
