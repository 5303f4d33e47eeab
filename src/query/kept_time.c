#include "query/kept_time.h"

#define READ_AGAIN "give the range of time when you read the profile"

static quern_error *check_timeline(const quern_profile *profile)
{
    return profile->stacks.timeline.exists
               ? NULL
               : error_usage("the profile has no timeline: it was read without one, or its inputs "
                             "have no time, or no common clock");
}

/// A long timeline was summed by slices, which cannot be split.
static quern_error *check_border(const struct timeline *timeline, int64_t time)
{
    const struct slicing *slicing = &timeline->slicing;
    if (!slicing->count || time <= timeline->from || time >= timeline->to ||
        slice_start(slicing, slice_at(slicing, time)) == time)
        return NULL;
    return error_usage("the timeline is so long that it was summed by slices of %s, and %s lies "
                       "within one; read the profile with its exact timeline",
                       time_edge_text(slicing->length).text, time_edge_text(time).text);
}

quern_error *kept_time_resolve(const quern_profile *profile, const time_ranges *ranges,
                               struct interval *nanoseconds)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    SCOPED(array_free) intervals kept = {0};
    TRY(check_timeline(profile));
    if (profile->origin.inputs > 1 &&
        (time_ranges_have(ranges, EDGE_BEFORE_END) || time_ranges_have(ranges, EDGE_SHARE)))
        return error_usage("each input has an end of its own, so " READ_AGAIN);
    TRY(time_ranges_resolve(ranges, timeline->end, 1000000000, &kept));
    if (kept.count > 1)
        return error_usage("for several ranges at once, " READ_AGAIN);
    *nanoseconds = kept.count ? kept.items[0] : (struct interval){INT64_MAX - 1, INT64_MAX};
    TRY(check_border(timeline, nanoseconds->from));
    return check_border(timeline, nanoseconds->to);
}

quern_error *kept_time_slices(struct slices *slices, const quern_profile *profile, size_t count,
                              bool by_thread)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    TRY(check_timeline(profile));
    if (count > MOST_SLICES)
        return error_usage("a timeline has at most %d slices", MOST_SLICES);
    if (!count && has_snapshots(profile))
        return slices_of_snapshots(slices, profile, profile->default_event);
    struct slicing slicing = slicing_of((struct interval){timeline->from, timeline->to}, count);
    for (int64_t slice = 1; slice <= slicing.last; slice++)
        TRY(check_border(timeline, slice_start(&slicing, slice)));
    return slices_make_anew(slices, profile, profile->default_event, by_thread, 0,
                            (struct interval){0, INT64_MAX}, slicing);
}
