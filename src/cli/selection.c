// The options that choose which costs count, and how they are kept apart.
#include "analysis/transform/leading_frames.h"
#include "analysis/transform/reshape.h"
#include "cli/command.h"
#include "model/events.h"

quern_error *parse_filters(const struct options *options, struct filters *filters)
{
    for (int kind = 0; kind < FILTER_KINDS; kind++)
        for (size_t i = 0; i < options->filters[kind].count; i++)
            TRY(filters_add(filters, (enum filter_kind)kind, options->filters[kind].items[i]));
    return NULL;
}

bool selection_needs_labels(const struct options *options)
{
    return options->threads || options->cpus || options->schedulers ||
           options->filters[FILTER_LABEL].count;
}

quern_error *apply_selection(const struct options *options, const struct filters *filters,
                             struct needs needs, quern_profile *profile)
{
    struct leading_frames leading = {options->cpus, options->schedulers, options->threads};
    if (profile->shape == SHAPE_GRAPH &&
        (filters_need_stacks(filters) || (needs.stacks && leading.threads))) {
        // Each event is estimated on its own, which is too costly for those that nobody looks at.
        uint32_t event;
        TRY(event_named(profile, options->event, &event));
        if (needs.one_event && !profile->origin.has_full_chains)
            TRY(events_keep_one(profile, event));
        TRY(profile_to_stacks(profile));
    }
    TRY(leading_frames_add(profile, leading));
    TRY(filters_apply(filters, profile));
    return warn(&profile->warnings,
                filters->list.count && !profile->nodes.count && !profile->stacks.rows.count,
                "the filters leave nothing of the profile");
}
