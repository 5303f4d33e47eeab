#include "analysis/compare/sides.h"

#include "analysis/compare/matching.h"
#include "analysis/transform/reshape.h"
#include "base/number.h"
#include "model/builder.h"
#include "model/events.h"
#include "model/match_events.h"
#include "model/share.h"
#include "model/sum.h"

quern_error *sides_split(quern_profile *base, quern_profile *now)
{
    TRY(match_units(now, 0, now, 1));
    TRY(profile_copy(base, now));
    TRY(events_keep_one(base, 1));
    TRY(events_keep_one(now, 0));
    base->events.items[0] = now->events.items[0];
    return NULL;
}

static quern_error *refuse_unrelated(const quern_profile *base, const quern_profile *now)
{
    SCOPED_ARENA(scratch);
    const char *ours, *theirs;
    TRY(events_list(now, &scratch, &ours));
    TRY(events_list(base, &scratch, &theirs));
    return error_at(error_new("its events (%s) and those of %s (%s) have none in common", ours,
                              profile_text(base, base->origin.first_input).data, theirs),
                    "%s", profile_text(now, now->origin.first_input).data);
}

quern_error *sides_align(quern_profile *base, quern_profile *now, const char *name)
{
    uint32_t of_base[MAX_EVENTS], of_now[MAX_EVENTS], count = 0, wanted[2];
    TRY(event_named(base, name, &wanted[BASE]));
    TRY(event_named(now, name, &wanted[NEW]));
    size_t chosen = NO_INDEX;
    for (uint32_t event = 0; event < event_count(now); event++) {
        uint32_t other = event_find(base, event_name(now, event));
        if (other == NO_INDEX)
            continue;
        TRY(error_at(match_units(base, other, now, event), "%s",
                     profile_text(now, now->origin.first_input).data));
        TRY(warn(&now->warnings,
                 base->events.items[other].frequency != now->events.items[event].frequency,
                 "the clocks of the two sides differ, so their ticks may not be comparable"));
        if (base->events.items[other].frequency != now->events.items[event].frequency)
            base->events.items[other].frequency = now->events.items[event].frequency = 0;
        if (event == wanted[NEW] || (other == wanted[BASE] && chosen == NO_INDEX))
            chosen = count;
        of_base[count] = other;
        of_now[count++] = event;
    }
    if (!count)
        return refuse_unrelated(base, now);
    chosen = chosen == NO_INDEX ? 0 : chosen;
    if (of_now[chosen] != wanted[NEW] && of_base[chosen] != wanted[BASE])
        TRY(note(&now->warnings,
                 "the two profiles do not share a default event, so this compares '%s'",
                 event_name(now, of_now[chosen]).data));
    TRY(events_arrange(base, of_base, count));
    TRY(events_arrange(now, of_now, count));
    base->default_event = now->default_event = chosen;
    return NULL;
}

/// Whether rounding each self cost after scaling moves at most 1/10,000 of the new total.
static bool rounds_well(const quern_profile *profile, size_t event, int64_t new_total)
{
    const cost_array *costs =
        profile->shape == SHAPE_GRAPH ? &profile->graph.self : &profile->stacks.costs;
    uint64_t old_total = magnitude(profile->totals.items[event]);
    unsigned __int128 moved = 0;
    for (size_t i = event; i < costs->count; i += event_count(profile)) {
        uint64_t rest = (uint64_t)((unsigned __int128)magnitude(costs->items[i]) *
                                   magnitude(new_total) % old_total);
        moved += MIN(rest, old_total - rest);
    }
    return moved <= (unsigned __int128)magnitude(new_total) * old_total / 10000;
}

/// Most stacks of a sampled profile cost 1, so whole numbers will not do.
static quern_error *scale_event(quern_profile *base, quern_profile *now, size_t event)
{
    int64_t total = base->totals.items[event], factor = 1;
    int *scale = &now->events.items[event].scale;
    for (; *scale < MAX_SCALE && magnitude(total * factor) < INT64_MAX / 1000 &&
           !rounds_well(now, event, total * factor);
         ++*scale)
        factor *= 10;
    base->events.items[event].scale = *scale;
    TRY(event_multiply(base, event, factor, 1));
    return event_multiply(now, event, total * factor, now->totals.items[event]);
}

quern_error *sides_normalize(quern_profile *base, quern_profile *now)
{
    for (size_t event = 0; event < event_count(now); event++) {
        bool can_scale = now->totals.items[event] && base->totals.items[event];
        if (can_scale)
            TRY(scale_event(base, now, event));
        TRY(warn(&now->warnings, !can_scale && event == now->default_event,
                 "a total is 0, so --normalize changes nothing"));
    }
    return NULL;
}

quern_error *sides_to_means(quern_profile *base, quern_profile *now, size_t base_runs,
                            size_t new_runs)
{
    size_t divisor = base_runs;
    while (divisor % new_runs)
        divisor += base_runs;
    if (divisor > UINT32_MAX)
        return error_overflow();
    for (size_t event = 0; event < event_count(now); event++) {
        TRY(event_multiply(base, event, (int64_t)(divisor / base_runs), 1));
        TRY(event_multiply(now, event, (int64_t)(divisor / new_runs), 1));
        base->events.items[event].divisor = now->events.items[event].divisor = (uint32_t)divisor;
    }
    base->origin.counts_calls = now->origin.counts_calls = false;
    return NULL;
}

static quern_error *add_as_absent(quern_profile *now, const quern_profile *base, uint32_t of_base,
                                  uint32_t *id)
{
    struct function function = base->functions.items[of_base];
    size_t count = now->functions.count;
    TRY(build_text(now, profile_text(base, function.name), &function.name));
    TRY(build_text(now, profile_text(base, function.file), &function.file));
    TRY(build_text(now, profile_text(base, function.object), &function.object));
    TRY(build_function(now, function, id));
    TRY(array_resize(&now->is_absent, now->functions.count));
    now->is_absent.items[*id] |= *id == count;
    return NULL;
}

quern_error *sides_match(struct comparison *comparison, const quern_profile *base,
                         quern_profile *now, struct arena *arena)
{
    SCOPED(breakdown_free) struct breakdown before = {0};
    SCOPED(breakdown_free) struct breakdown after = {0};
    struct partner *partners;
    uint32_t *rows;
    TRY(arena_new(arena, &partners, base->functions.count));
    TRY(breakdown_name_functions(&before, base));
    TRY(breakdown_name_functions(&after, now));
    TRY(match_rows(&before, &after, &before.arena, &rows));
    for (size_t i = 0; i < before.rows.count; i++) {
        uint32_t function = before.rows.items[i].function;
        if (rows[i] == NO_INDEX)
            TRY(add_as_absent(now, base, function, &partners[function].function));
        else
            partners[function] = (struct partner){after.rows.items[rows[i]].function, true};
    }
    *comparison = (struct comparison){{base, now}, partners};
    return NULL;
}

quern_error *sides_subtract(quern_profile *base, quern_profile *now)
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
    TRY(profile_add(now, base));
    TRY(array_resize(&now->origin.descriptions, 1));
    TRY(build_text(now, description, &now->origin.descriptions.items[0]));
    TRY(build_text(now, command, &now->origin.command));
    return graph_compact(&now->graph);
}
