#include "analysis/compare/diff.h"

#include "analysis/compare/matching.h"
#include "analysis/views/lookup.h"
#include "model/events.h"
#include "model/match_events.h"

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

quern_error *diff_align(quern_profile *base, quern_profile *now, const char *name)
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
        TRY(note(&now->warnings, "neither side's default event is on both, so this compares '%s'",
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

quern_error *diff_normalize(quern_profile *base, quern_profile *now)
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

int64_t diff_value(const struct diff *diff, const struct diff_row *row, enum side_id side,
                   enum metric metric)
{
    const struct breakdown_row *found = row->sides[side];
    if (!found || !diff_has_metric(diff, metric))
        return 0;
    return metric == METRIC_CALLS
               ? found->calls
               : (metric == METRIC_SELF ? found->self : found->inclusive)[diff->event];
}

bool diff_is_inexact(const struct diff *diff, const struct diff_row *row, enum metric metric)
{
    bool is_inexact = false;
    for (int side = BASE; side <= NEW; side++)
        is_inexact |=
            row->sides[side] && (diff->profiles[side]->origin.is_estimate ||
                                 (metric == METRIC_INCLUSIVE && row->sides[side]->is_bound));
    return is_inexact;
}

bool diff_has_metric(const struct diff *diff, enum metric metric)
{
    if (diff->breakdowns[NEW].kind == BY_LINE)
        return metric == METRIC_SELF;
    return metric != METRIC_CALLS ||
           (diff->profiles[BASE]->origin.counts_calls && diff->profiles[NEW]->origin.counts_calls);
}

static int128 movement(const struct diff *diff, const struct diff_row *row, enum metric metric)
{
    int128 change =
        (int128)diff_value(diff, row, NEW, metric) - diff_value(diff, row, BASE, metric);
    return change < 0 ? -change : change;
}

static int compare_rows(const void *a, const void *b, void *diff)
{
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        int128 left = movement(diff, a, (enum metric)metric),
               right = movement(diff, b, (enum metric)metric);
        if (left != right)
            return ORDER(right, left);
    }
    return breakdown_row_compare(diff_row_name(a), diff_row_name(b));
}

quern_error *diff_pair(struct diff *diff, const quern_profile *base, const quern_profile *now,
                       enum breakdown_kind by)
{
    *diff = (struct diff){{base, now}, now->default_event};
    const struct breakdown *before = &diff->breakdowns[BASE], *after = &diff->breakdowns[NEW];
    SCOPED_ARENA(scratch);
    uint32_t *partners;
    if (base)
        TRY(breakdown_make(&diff->breakdowns[BASE], base, by));
    TRY(breakdown_make(&diff->breakdowns[NEW], now, by));
    TRY(match_rows(before, after, &scratch, &partners));
    for (size_t i = 0; i < after->rows.count; i++)
        TRY(array_push(&diff->rows, (struct diff_row){{NULL, &after->rows.items[i]}}));
    for (size_t i = 0; i < before->rows.count; i++) {
        if (partners[i] == NO_INDEX)
            TRY(array_push(&diff->rows, (struct diff_row){{&before->rows.items[i], NULL}}));
        else
            diff->rows.items[partners[i]].sides[BASE] = &before->rows.items[i];
    }
    return NULL;
}

quern_error *diff_make(struct diff *diff, const quern_profile *base, const quern_profile *now,
                       enum breakdown_kind by, size_t wanted)
{
    TRY(diff_pair(diff, base, now, by));
    for (const struct diff_row *row = diff->rows.items;
         row && row < diff->rows.items + diff->rows.count; row++)
        diff->changed += movement(diff, row, METRIC_SELF) ||
                         movement(diff, row, METRIC_INCLUSIVE) || movement(diff, row, METRIC_CALLS);
    sort_first_items(diff->rows.items, diff->rows.count,
                     wanted ? MIN(wanted, diff->rows.count) : diff->rows.count,
                     sizeof(struct diff_row), compare_rows, diff);
    return NULL;
}

void diff_free(struct diff *diff)
{
    breakdown_free(&diff->breakdowns[BASE]);
    breakdown_free(&diff->breakdowns[NEW]);
    array_free(&diff->rows);
}

static quern_error *add_gate(struct verdict *verdict, struct gate gate, struct warnings *warnings)
{
    int128 growth = (int128)gate.costs[NEW] - gate.costs[BASE];
    bool is_guarded = verdict->limit >= 0;
    const struct diff_row *row = gate.row;
    gate.fails =
        is_guarded && growth * 100 * PERCENT > (int128)magnitude(gate.costs[BASE]) * verdict->limit;
    verdict->fails |= gate.fails;
    TRY(warn(warnings, is_guarded && !gate.fails && (!gate.costs[BASE] || !gate.costs[NEW]),
             "%s is 0 on the %s side, so the limit proves nothing",
             row ? diff_row_name(row)->name.data : "the total", gate.costs[NEW] ? "base" : "new"));
    TRY(warn(warnings,
             is_guarded && row &&
                 (diff_row_name(row)->is_bound || (row->sides[BASE] && row->sides[BASE]->is_bound)),
             "the inclusive cost of %s is only an upper bound",
             row ? diff_row_name(row)->name.data : ""));
    return array_push(&verdict->gates, gate);
}

quern_error *diff_judge(const struct diff *diff, const char *const *names, size_t count,
                        struct verdict *verdict, struct warnings *warnings)
{
    if (!count)
        return add_gate(verdict,
                        (struct gate){NULL,
                                      {diff->profiles[BASE]->totals.items[diff->event],
                                       diff->profiles[NEW]->totals.items[diff->event]}},
                        warnings);
    SCOPED(breakdown_free) struct breakdown both = {0};
    SCOPED(array_free) index_array found = {0};
    for (size_t i = 0; i < diff->rows.count; i++)
        TRY(array_push(&both.rows, *diff_row_name(&diff->rows.items[i])));
    for (size_t i = 0; i < count; i++)
        TRY(lookup_function(&both, span_of(names[i]), diff->event, &found));
    for (size_t i = 0; i < found.count; i++) {
        const struct diff_row *row = &diff->rows.items[found.items[i]];
        TRY(add_gate(verdict,
                     (struct gate){row,
                                   {diff_value(diff, row, BASE, METRIC_INCLUSIVE),
                                    diff_value(diff, row, NEW, METRIC_INCLUSIVE)}},
                     warnings));
    }
    return NULL;
}

void verdict_free(struct verdict *verdict)
{
    array_free(&verdict->gates);
}
