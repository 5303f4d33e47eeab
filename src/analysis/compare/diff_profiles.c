// Two sides as one profile, for the writers and the flame graphs.
#include "analysis/compare/diff.h"
#include "analysis/compare/matching.h"
#include "analysis/transform/reshape.h"
#include "model/builder.h"
#include "model/events.h"
#include "model/match_events.h"
#include "model/share.h"
#include "model/sum.h"

/// Gives the base's functions the names of their partners. The set is only read afterwards.
static quern_error *adopt_names(quern_profile *base, const quern_profile *now)
{
    SCOPED(breakdown_free) struct breakdown before = {0};
    SCOPED(breakdown_free) struct breakdown after = {0};
    uint32_t *partners;
    TRY(breakdown_make(&before, base, BY_FUNCTION));
    TRY(breakdown_make(&after, now, BY_FUNCTION));
    TRY(match_rows(&before, &after, &before.arena, &partners));
    for (size_t i = 0; i < base->functions.count; i++) {
        if (partners[i] == NO_INDEX)
            continue;
        struct function partner = now->functions.items[partners[i]],
                        *own = &base->functions.items[i];
        TRY(build_text(base, profile_text(now, partner.name), &own->name));
        TRY(build_text(base, profile_text(now, partner.file), &own->file));
        TRY(build_text(base, profile_text(now, partner.object), &own->object));
    }
    return NULL;
}

/// Gives the profile two like events, of which only the one at `place` has its costs.
static quern_error *put_in_column(quern_profile *profile, size_t place)
{
    struct event event = profile->events.items[0];
    TRY(events_arrange(profile, (uint32_t[]){place ? NO_INDEX : 0, place ? 0 : NO_INDEX}, 2));
    profile->events.items[0] = profile->events.items[1] = event;
    profile->default_event = 0;
    profile->origin.requiring_input = 0;
    return build_text(profile,
                      span_is(event_name(profile, 0), BASE_EVENT) ? SPAN("base") : SPAN(BASE_EVENT),
                      &profile->events.items[1].name);
}

quern_error *diff_combine_stacks(quern_profile *base, quern_profile *now)
{
    quern_profile *sides[] = {now, base};
    for (size_t i = 0; i < 2; i++) {
        TRY(events_keep_one(sides[i], (uint32_t)sides[i]->default_event));
        TRY(profile_to_stacks(sides[i]));
    }
    TRY(adopt_names(base, now));
    for (size_t i = 0; i < 2; i++)
        TRY(put_in_column(sides[i], i));
    struct origin origin = now->origin;
    base->warnings.list.count = 0;
    TRY(profile_add(now, base));
    now->origin.inputs = origin.inputs;
    return base->origin.is_estimate && !origin.is_estimate
               ? warn(&now->warnings, 1,
                      "the base's stacks are an estimate, since it holds only a call graph")
               : NULL;
}

quern_error *diff_split(quern_profile *base, quern_profile *now)
{
    TRY(match_units(now, 0, now, 1));
    TRY(profile_copy(base, now));
    TRY(events_keep_one(base, 1));
    TRY(events_keep_one(now, 0));
    base->events.items[0] = now->events.items[0];
    return NULL;
}

quern_error *diff_subtract(quern_profile *base, quern_profile *now)
{
    SCOPED_ARENA(scratch);
    struct span description, command;
    TRY(arena_format(&scratch, &description, "Files compared:   %s; %s",
                     profile_text(base, base->origin.first_input).data,
                     profile_text(now, now->origin.first_input).data));
    TRY(arena_format(&scratch, &command, "%s; %s", profile_text(base, base->origin.command).data,
                     profile_text(now, now->origin.command).data));
    for (size_t event = 0; event < event_count(base); event++)
        TRY(event_multiply(base, event, -1, 1));
    TRY(profile_to_graph(base));
    TRY(profile_to_graph(now));
    base->origin.requiring_input = 0;
    base->warnings.list.count = 0;
    TRY(profile_add(now, base));
    TRY(array_resize(&now->origin.descriptions, 1));
    TRY(build_text(now, description, &now->origin.descriptions.items[0]));
    TRY(build_text(now, command, &now->origin.command));
    return graph_compact(&now->graph);
}
