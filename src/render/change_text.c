#include "render/change_text.h"

#include <math.h>

#include "model/events.h"
#include "render/quantity.h"

enum { MILLION = 1000000 };

int128 change_percent(const struct change *change, long double cost)
{
    return (int128)roundl(fminl((cost / change->means[BASE] - 1) * 100 * MILLION, 1e26L));
}

/// With as many decimals as the change beside it has: growth_text().
static struct numeral percent_text(const struct change *change, long double cost)
{
    int128 millionths = change_percent(change, cost), step = MILLION / 100;
    struct numeral text = {"+"};
    if (millionths > (int128)MILLION * MILLION)
        return (struct numeral){"any more"};
    stpcpy(
        stpcpy(text.text + (millionths > 0),
               numeral_grouped((millionths + (millionths < 0 ? -step : step) / 2) / step, 2).text),
        "%");
    return text;
}

struct numeral interval_percent_text(const struct change *change)
{
    struct numeral text = {"-"};
    if (change->is_exact)
        return (struct numeral){"exact"};
    if (change->means[BASE] > 0)
        stpcpy(stpcpy(stpcpy(text.text, percent_text(change, change->lower).text), " to "),
               percent_text(change, change->upper).text);
    return text;
}

static struct numeral mean_text(const struct diff *diff, long double mean)
{
    const struct event *event = &diff->profiles[NEW]->events.items[diff->event];
    long double cost = mean * power_of_ten(event->scale) * event->divisor;
    return cost_text(diff->profiles[NEW], diff->event, llroundl(fminl(cost, INT64_MAX)));
}

struct numeral row_interval_text(const struct diff *diff, const struct diff_row *row)
{
    const struct change *change = &row->test->change;
    struct numeral text;
    if (change->is_exact || change->means[BASE] > 0)
        return interval_percent_text(change);
    stpcpy(stpcpy(stpcpy(text.text, mean_text(diff, change->lower).text), " to "),
           mean_text(diff, change->upper).text);
    return text;
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {"held", "inconclusive", "regressed"};
    return names[outcome];
}

const char *gate_title(const struct verdict *verdict, const struct gate *gate)
{
    static const char *const titles[] = {"Held", "Inconclusive", "Regressed"};
    if (verdict->runs[NEW])
        return titles[gate->outcome];
    return verdict->limit < 0 ? NULL : gate->fails ? "Failed" : "Passed";
}

quern_error *gate_subject(const struct diff *diff, const struct gate *gate, bool names_event,
                          struct arena *arena, struct span *text)
{
    const char *event = event_name(diff->profiles[NEW], diff->event).data;
    if (!gate->row)
        return arena_format(arena, text, "the total%s%s", names_event ? " of " : "",
                            names_event ? event : "");
    return arena_format(arena, text, "the %s %s of %s",
                        event_has_inclusive(diff->profiles[NEW], diff->event) ? "inclusive"
                                                                              : "self",
                        names_event ? event : "cost", diff_row_name(gate->row)->name.data);
}

static quern_error *add_limit(const struct verdict *verdict, const struct gate *gate,
                              struct arena *arena, struct span *text)
{
    static const char *const places[] = {"within", "which may be on either side of", "over"};
    if (verdict->limit >= 0)
        TRY(arena_format(arena, text, "%s, %s the limit of %s%%", text->data,
                         places[gate->is_decided_by_pace ? OUTCOME_INCONCLUSIVE : gate->outcome],
                         numeral_exact(verdict->limit, 9).text));
    if (!gate->is_decided_by_pace)
        return NULL;
    return arena_format(arena, text,
                        "%s. Without the drift of the machine, which the unchanged functions show, "
                        "the change is %s (%s)",
                        text->data, percent_text(&gate->paced, gate->paced.means[NEW]).text,
                        interval_percent_text(&gate->paced).text);
}

quern_error *gate_text(const struct diff *diff, const struct verdict *verdict,
                       const struct gate *gate, struct arena *arena, struct span *text)
{
    const quern_profile *profile = diff->profiles[NEW];
    int64_t before = gate->costs[BASE], after = gate->costs[NEW];
    struct numeral from = cost_text(profile, diff->event, before),
                   to = cost_text(profile, diff->event, after);
    const char *verb = after > before ? "grew" : "fell";
    if (before == after)
        TRY(arena_format(arena, text, "is unchanged at %s", to.text));
    else if (!before)
        TRY(arena_format(arena, text, "%s from 0 to %s", verb, to.text));
    else
        TRY(arena_format(arena, text, "%s by %s, from %s to %s", verb,
                         growth_text(before, after, before).text + 1, from.text, to.text));
    if (verdict->runs[NEW] && !gate->change.is_exact && before)
        TRY(arena_format(arena, text, "%s (95%% interval: %s)", text->data,
                         interval_percent_text(&gate->change).text));
    if (profile->origin.is_estimate || diff->profiles[BASE]->origin.is_estimate)
        TRY(arena_format(arena, text, "%s by an estimate", text->data));
    return add_limit(verdict, gate, arena, text);
}

quern_error *gate_advice(const struct verdict *verdict, const struct gate *gate,
                         struct arena *arena, struct span *text)
{
    static const char exact[] = "an exact profiler such as Callgrind";
    *text = SPAN("");
    if (gate->outcome != OUTCOME_INCONCLUSIVE)
        return NULL;
    if (MIN(verdict->runs[BASE], verdict->runs[NEW]) == 1)
        return arena_format(arena, text,
                            "One run does not show its noise. To settle this, record five to ten "
                            "runs a side, taking "
                            "turns, or use %s.",
                            exact);
    if (!gate->runs_to_settle)
        return arena_format(arena, text,
                            "The change is too near the limit for more runs to settle it soon. Use "
                            "a wider limit, a "
                            "quieter machine, or %s.",
                            exact);
    return arena_format(
        arena, text,
        "About %zu runs a side, taking turns, would settle this if the means stay. So would %s.",
        MAX(gate->runs_to_settle, MIN(verdict->runs[BASE], verdict->runs[NEW]) + 1), exact);
}

quern_error *runs_text(const struct verdict *verdict, enum side_id side, struct arena *arena,
                       struct span *text)
{
    size_t runs = verdict->runs[side];
    int64_t samples = verdict->samples[side];
    TRY(arena_format(arena, text, "%s run%s", count_text((int64_t)runs).text, plural(runs)));
    return verdict->is_sampled ? arena_format(arena, text, "%s with %s sample%s", text->data,
                                              count_text(samples).text, plural((size_t)samples))
                               : NULL;
}

quern_error *runs_caption(const struct comparison *comparison, size_t event, struct arena *arena,
                          struct span *text)
{
    SCOPED(verdict_free) struct verdict verdict = {0};
    *text = SPAN("");
    if (!comparison->runs[NEW])
        return NULL;
    TRY(judge_total(comparison, event, &verdict));
    TRY(arena_format(
        arena, text,
        "Means of %zu and %zu runs. Only functions whose self cost really changed have a colour",
        verdict.runs[BASE], verdict.runs[NEW]));
    const struct change *change = verdict.gates.count ? &verdict.gates.items->change : NULL;
    return change && !change->is_exact && change->means[BASE] > 0
               ? arena_format(arena, text, "%s. The total's 95%% interval is %s", text->data,
                              interval_percent_text(change).text)
               : NULL;
}
