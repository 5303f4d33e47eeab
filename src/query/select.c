#include "query/select.h"

#include "analysis/transform/keep_time.h"
#include "analysis/transform/reshape.h"
#include "model/events.h"

bool selection_needs_labels(const struct selection *selection)
{
    struct leading_frames leading = selection->leading;
    return leading.threads || leading.cpus || leading.schedulers ||
           selection->filters.kinds & 1U << FILTER_LABEL;
}

quern_error *select_event(quern_profile *profile, const struct selection *selection,
                          uint32_t *event)
{
    TRY(event_named(profile, selection->event, event));
    if (selection->counter == COUNTER_AS_NAMED)
        return NULL;
    const struct event *events = profile->events.items;
    for (uint32_t other = 0; other < event_count(profile); other++) {
        bool is_count = events[*event].counted_by == events[other].name,
             is_weight = events[other].counted_by == events[*event].name;
        if (selection->counter == COUNTER_SAMPLES ? is_count : is_weight)
            *event = other;
        if (is_count || is_weight)
            return NULL;
    }
    return note(
        &profile->warnings,
        "--samples and --total change nothing: '%s' is not recorded as both a count and a weight",
        event_name(profile, *event).data);
}

quern_error *select_costs(quern_profile *profile, const struct request *request, enum side_id side,
                          uint32_t *event)
{
    const struct filters *filters =
        request->needs.selects_later ? &(struct filters){0} : &request->selection.filters;
    struct leading_frames leading = request->selection.leading;
    struct interval time = request->selection.times[side];
    if (time.from < time.to)
        TRY(profile_keep_time(profile, time));
    if (profile->shape == SHAPE_GRAPH &&
        (filters_need_stacks(filters) || (request->needs.stacks && leading.threads))) {
        // Each event is estimated on its own, which is too costly for those that nobody looks at.
        if (request->needs.one_event && !profile->origin.has_full_chains) {
            TRY(events_keep_one(profile, *event));
            *event = 0;
        }
        TRY(profile_limit_detail(profile, request->needs.detail));
        TRY(profile_to_stacks(profile));
    }
    bool had_rows = profile->nodes.count || profile->stacks.rows.count;
    TRY(leading_frames_add(profile, leading));
    TRY(filters_apply(filters, profile));
    return warn(&profile->warnings,
                had_rows && filters->list.count && !profile->nodes.count &&
                    !profile->stacks.rows.count,
                "the filters leave nothing of the profile");
}
