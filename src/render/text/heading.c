#include "render/text/heading.h"

#include "model/events.h"
#include "render/change_text.h"
#include "render/quantity.h"
#include "render/text/memory.h"

quern_error *inputs_text(const quern_profile *profile, struct arena *arena, struct span *text)
{
    *text = profile_text(profile, profile->origin.first_input);
    if (profile->origin.inputs > 1)
        TRY(arena_format(arena, text, "%s and %s more", text->data,
                         count_text((int64_t)profile->origin.inputs - 1).text));
    if (!profile->origin.time_ranges)
        return NULL;
    return arena_format(arena, text, "%s at %s", text->data,
                        profile_text(profile, profile->origin.time_ranges).data);
}

quern_error *total_text(const quern_profile *profile, size_t event, struct arena *arena,
                        struct span *text)
{
    struct span name = event_name(profile, event), unit = event_unit(profile, event);
    bool names_unit =
        !event_has_unit(profile, event) && !span_is(unit, "count") && !span_equals(unit, name);
    return arena_format(arena, text, "%s %s%s%s%s",
                        cost_text(profile, event, profile->totals.items[event]).text,
                        names_unit ? unit.data : "", names_unit ? " " : "",
                        names_unit || event_has_unit(profile, event) ? "of " : "", name.data);
}

quern_error *filter_text(const quern_profile *profile, size_t event, struct arena *arena,
                         struct span *text)
{
    *text = SPAN("");
    if (!profile->unfiltered_totals.count)
        return NULL;
    int64_t before = profile->unfiltered_totals.items[event];
    // What is live in a range is no part of what is live at another time.
    if (profile->origin.has_time_range && event_kind(profile, event) != EVENT_SUM)
        return arena_format(arena, text, "Without the time range%s it is %s",
                            profile->origin.has_filters ? " and the filters" : "",
                            cost_text(profile, event, before).text);
    return arena_format(arena, text, "The %s %s of %s%s%s",
                        !profile->origin.has_time_range ? "filters keep"
                        : profile->origin.has_filters   ? "time range and the filters keep"
                                                        : "time range keeps",
                        share_text(profile->totals.items[event], before).text,
                        cost_text(profile, event, before).text,
                        event_has_unit(profile, event) ? "" : " ",
                        event_has_unit(profile, event) ? "" : event_name(profile, event).data);
}

static quern_error *self_only_text(const quern_profile *profile, size_t event, struct arena *arena,
                                   struct span *text)
{
    *text = SPAN("");
    return event_has_inclusive(profile, event)
               ? NULL
               : arena_format(arena, text,
                              "%s has no inclusive cost: the profiler does not charge it to calls",
                              event_name(profile, event).data);
}

quern_error *caveat_text(const quern_profile *profile, size_t event, struct arena *arena,
                         struct span *text)
{
    struct span self_only, filter;
    TRY(self_only_text(profile, event, arena, &self_only));
    TRY(filter_text(profile, event, arena, &filter));
    return arena_format(arena, text, "%s%s%s", self_only.data,
                        self_only.size && filter.size ? ". " : "", filter.data);
}

quern_error *comparison_caveat_text(const quern_profile *base, const quern_profile *profile,
                                    size_t event, struct arena *arena, struct span *text)
{
    if (!base || !(base->origin.time_ranges || profile->origin.time_ranges))
        return caveat_text(profile, event, arena, text);
    struct span caveat, before = profile_text(base, base->origin.time_ranges),
                        after = profile_text(profile, profile->origin.time_ranges);
    TRY(caveat_text(profile, event, arena, &caveat));
    return arena_format(arena, text, "%s%sThe base is taken %s%s and the new side %s%s",
                        caveat.data, caveat.size ? ". " : "", before.size ? "at " : "whole",
                        before.data, after.size ? "at " : "whole", after.data);
}

static bool is_listed(struct event_list list, size_t event)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.events[i] == event)
            return true;
    return false;
}

static quern_error *add_other_events(struct table *table, const quern_profile *profile,
                                     struct event_list shown, const char *hint)
{
    SCOPED(array_free) byte_array names = {0};
    for (size_t event = 0; event < event_count(profile); event++) {
        if (!is_listed(shown, event)) {
            TRY(bytes_append(&names, event_name(profile, event)));
            TRY(bytes_append(&names, SPAN(" ")));
        }
    }
    TRY(bytes_append(&names, profile_text(profile, profile->origin.unread_events)));
    if (names.count) {
        table_span(table, COLOR_DIM, SPAN("Also"));
        table_cell(table, COLOR_DIM, "%.*s%s", (int)names.count, names.items,
                   hint_between("(", hint, ")").text);
    }
    return NULL;
}

static void add_remark(struct table *table, struct span text)
{
    if (!text.size)
        return;
    table_skip(table, 1);
    table_span(table, COLOR_WARM, text);
}

quern_error *print_heading(const quern_profile *profile, struct event_list shown,
                           const struct terminal *terminal, struct output *output)
{
    const struct origin *origin = &profile->origin;
    SCOPED_TABLE(table);
    struct span text;
    table_column(&table, ALIGN_LEFT, "%s", "");
    table_column(&table, ALIGN_NAME, "%s", "");
    TRY(inputs_text(profile, &table.text, &text));
    table_span(&table, COLOR_DIM, SPAN("Profile"));
    table_cell(&table, COLOR_PLAIN, "%s (%s%s)", text.data,
               origin->format ? origin->format : "mixed formats",
               origin->is_salvaged ? ", salvaged" : "");
    if (origin->command) {
        table_span(&table, COLOR_DIM, SPAN("Command"));
        table_span(&table, COLOR_PLAIN, profile_text(profile, origin->command));
    }
    add_memory_summary(&table, profile);
    for (size_t i = 0; i < shown.count; i++) {
        struct span long_name =
            profile_text(profile, profile->events.items[shown.events[i]].long_name);
        TRY(total_text(profile, shown.events[i], &table.text, &text));
        table_span(&table, COLOR_DIM, i ? SPAN("") : SPAN("Total"));
        table_cell(&table, COLOR_BOLD, "%s%s%s", text.data, long_name.size ? ": " : "",
                   long_name.data);
    }
    for (size_t i = 0; i < shown.count; i++) {
        TRY(self_only_text(profile, shown.events[i], &table.text, &text));
        add_remark(&table, text);
    }
    TRY(filter_text(profile, shown.events[0], &table.text, &text));
    add_remark(&table, text);
    TRY(add_other_events(&table, profile, shown, terminal->hints.other_event));
    TRY(table_print(&table, terminal, output));
    output_char(output, '\n');
    return NULL;
}

static quern_error *add_side(struct table *table, const struct comparison *comparison,
                             enum side_id side, size_t event, const struct verdict *of_runs)
{
    const quern_profile *profile = comparison->sides[side];
    struct span total, inputs, filter, runs;
    TRY(total_text(profile, event, &table->text, &total));
    TRY(inputs_text(profile, &table->text, &inputs));
    TRY((side == NEW ? caveat_text : filter_text)(profile, event, &table->text, &filter));
    if (comparison->runs[side]) {
        TRY(runs_text(of_runs, side, &table->text, &runs));
        TRY(arena_format(&table->text, &inputs, "%s%s: %s",
                         of_runs->runs[side] > 1 ? "mean of " : "", runs.data, inputs.data));
    }
    table_span(table, COLOR_DIM, side == NEW ? SPAN("New") : SPAN("Base"));
    table_span(table, COLOR_PLAIN, total);
    table_cell(table, COLOR_PLAIN, "%s%s%s%s", inputs.data,
               side == NEW && comparison->is_normalized ? ", scaled to the base" : "",
               filter.size ? ". " : "", filter.data);
    return NULL;
}

static quern_error *add_totals(struct table *table, const struct comparison *comparison,
                               size_t event)
{
    const quern_profile *profile = comparison->sides[NEW];
    int64_t before = comparison->sides[BASE]->totals.items[event],
            after = profile->totals.items[event];
    SCOPED(verdict_free) struct verdict of_runs = {0};
    if (comparison->runs[NEW])
        TRY(judge_total(comparison, event, &of_runs));
    TRY(add_side(table, comparison, BASE, event, &of_runs));
    TRY(add_side(table, comparison, NEW, event, &of_runs));
    const struct change *noisy =
        of_runs.gates.count && before && !of_runs.gates.items->change.is_exact
            ? &of_runs.gates.items->change
            : NULL;
    enum color color =
        noisy && !change_is_real(noisy) ? COLOR_PLAIN : color_of_change(before, after);
    table_span(table, COLOR_DIM, SPAN("Change"));
    table_cell(table, color, "%s %s%s", change_text(profile, event, before, after).text,
               event_has_unit(profile, event) ? "of " : "", event_name(profile, event).data);
    table_cell(table, color, "%s%s%s",
               before ? growth_text(before, after, before).text : "from a base of 0",
               noisy ? ", 95% interval " : "", noisy ? interval_percent_text(noisy).text : "");
    return NULL;
}

quern_error *print_compared_heading(const struct comparison *comparison, struct event_list shown,
                                    const struct terminal *terminal, struct output *output)
{
    if (!comparison->sides[BASE])
        return print_heading(comparison->sides[NEW], shown, terminal, output);
    SCOPED_TABLE(table);
    table_column(&table, ALIGN_LEFT, "%s", "");
    table_column(&table, ALIGN_RIGHT, "%s", "");
    table_column(&table, ALIGN_NAME, "%s", "");
    for (size_t i = 0; i < shown.count; i++)
        TRY(add_totals(&table, comparison, shown.events[i]));
    TRY(table_print(&table, terminal, output));
    output_char(output, '\n');
    return NULL;
}

const char *inexact_mark(const quern_profile *profile, bool is_bound)
{
    static const char *const marks[] = {
        [BOUND_UPPER] = "≤", [BOUND_LOWER] = "≥", [BOUND_ESTIMATE] = "~"};
    if (profile->origin.is_estimate)
        return "~";
    return is_bound ? marks[profile->origin.bound] : "";
}

void table_cost(struct table *table, const quern_profile *profile, size_t event, int64_t cost,
                const char *mark)
{
    int64_t total = profile->totals.items[event];
    table_cell(table, cost ? COLOR_PLAIN : COLOR_DIM, "%s%s", mark,
               cost_text(profile, event, cost).text);
    table_cell(table, color_of_share(cost, total), "%s", share_text(cost, total).text);
}

void table_calls(struct table *table, const quern_profile *profile, int64_t calls)
{
    table_cell(table, calls ? COLOR_PLAIN : COLOR_DIM, "%s",
               profile->origin.counts_calls ? count_text(calls).text : "");
}

static const char *bound_legend(enum bound bound)
{
    if (bound == BOUND_LOWER)
        return "≥ marks a lower bound: the profiler left out the callers of small costs.";
    return bound == BOUND_ESTIMATE
               ? "~ marks an estimate: the profiler did not measure what each call cost."
               : "≤ marks an upper bound: the row is part of a cycle of calls, and the profile "
                 "does "
                 "not say how they nest.";
}

void print_mark_legend(const quern_profile *profile, bool has_bound,
                       const struct terminal *terminal, struct output *output)
{
    if (profile->origin.is_estimate)
        print_paragraph(output, terminal, COLOR_DIM, ESTIMATE_LEGEND);
    else if (has_bound)
        print_paragraph(output, terminal, COLOR_DIM, "%s", bound_legend(profile->origin.bound));
}

void print_share_legend(const struct comparison *comparison, const struct terminal *terminal,
                        struct output *output)
{
    if (comparison->sides[BASE])
        print_paragraph(output, terminal, COLOR_DIM,
                        "Percentages are changes, as shares of the base's total.");
}

const char *breakdown_noun(enum breakdown_kind kind)
{
    static const char *const nouns[] = {"function", "line", "file", "object", "thread"};
    return nouns[kind];
}

const char *breakdown_title(enum breakdown_kind kind)
{
    static const char *const titles[] = {"Function", "Line", "File", "Object", "Thread"};
    return titles[kind];
}
