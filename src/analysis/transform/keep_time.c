#include "analysis/transform/keep_time.h"

#include "model/heap_history.h"
#include "model/remap.h"

/// Gives the rows of `part` the costs and calls of its timeline.
static quern_error *sum_moments(struct stacks *part, const quern_profile *profile, bool *has_moment)
{
    size_t width = event_count(profile);
    for (size_t i = 0; i < part->timeline.moments.count; i++) {
        struct moment moment = part->timeline.moments.items[i];
        has_moment[moment.row] = true;
        if (!part->timeline.is_of_heap)
            TRY(costs_add(cost_row(&part->costs, width, moment.row),
                          cost_row(&part->timeline.costs, width, i), width));
        if (profile->origin.counts_calls)
            TRY(cost_add(&part->calls.items[moment.row], moment.calls));
    }
    return part->timeline.is_of_heap ? heap_sum_rows(&part->timeline, profile, &part->costs) : NULL;
}

quern_error *profile_keep_time(quern_profile *profile, struct interval nanoseconds)
{
    if (!timeline_has_ranges(&profile->stacks.timeline))
        return error_new("the profile has no timeline");
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    SCOPED(timeline_free) struct timeline kept = {0};
    SCOPED_ARENA(scratch);
    timeline_start_like(&kept, &old.timeline);
    TRY(kept.is_of_heap
            ? heap_add_range(&kept, &old.timeline, profile, nanoseconds)
            : timeline_add_range(&kept, &old.timeline, event_count(profile), nanoseconds));

    struct stacks part = {old.locations, old.tree, old.rows, .timeline = kept, .is_borrowed = true};
    bool *has_moment;
    TRY(arena_new(&scratch, &part.costs.items, old.costs.count));
    TRY(arena_new(&scratch, &part.calls.items, old.rows.count));
    TRY(arena_new(&scratch, &has_moment, old.rows.count));
    TRY(sum_moments(&part, profile, has_moment));

    profile->origin.has_time_range = true;
    if (!profile->unfiltered_totals.count)
        TRY(array_append(&profile->unfiltered_totals, &profile->totals));
    TRY(stacks_remap(profile, &part, &(struct remap){.keeps_row = has_moment}));
    TRY(profile_sum_totals(profile));
    return profile_mark_absent(profile);
}
