#include "render/text/diff.h"

#include <inttypes.h>

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/cost_cells.h"
#include "render/text/heading.h"

/// A narrower terminal gets only the changes of inclusive costs and calls, and what they are now.
enum { ROOMY_WIDTH = 150 };

static struct numeral marked(const char *mark, struct numeral number)
{
    struct numeral result;
    stpcpy(stpcpy(result.text, mark), number.text);
    return result;
}

struct numeral diff_cell(const struct diff *diff, const struct diff_row *row, enum side_id side,
                         enum metric metric)
{
    int64_t value = diff_value(diff, row, side, metric);
    if (!row->sides[side])
        return (struct numeral){"-"};
    if (metric == METRIC_CALLS)
        return count_text(value);
    bool is_bound = metric == METRIC_INCLUSIVE && row->sides[side]->is_bound;
    return marked(inexact_mark(diff->profiles[side], is_bound),
                  cost_text(diff->profiles[side], diff->event, value));
}

struct numeral diff_change_cell(const struct diff *diff, const struct diff_row *row,
                                enum metric metric)
{
    int64_t before = diff_value(diff, row, BASE, metric),
            after = diff_value(diff, row, NEW, metric);
    if (metric == METRIC_CALLS)
        return marked(after > before ? "+" : "", count_text(after - before));
    return marked(diff_is_inexact(diff, row, metric) ? "~" : "",
                  change_text(diff->profiles[NEW], diff->event, before, after));
}

const char *diff_row_status(const struct diff_row *row)
{
    return !row->sides[BASE] ? "new" : !row->sides[NEW] ? "vanished" : "";
}

quern_error *gate_text(const struct diff_view *view, const struct gate *gate, struct arena *arena,
                       struct span *text)
{
    const quern_profile *profile = view->diff->profiles[NEW];
    int64_t before = gate->costs[BASE], after = gate->costs[NEW];
    struct numeral from = cost_text(profile, view->diff->event, before),
                   to = cost_text(profile, view->diff->event, after);
    const char *verb = after > before ? "grew" : "fell";
    if (before == after)
        TRY(arena_format(arena, text, "is unchanged at %s", to.text));
    else if (!before)
        TRY(arena_format(arena, text, "%s from 0 to %s", verb, to.text));
    else
        TRY(arena_format(arena, text, "%s by %s, from %s to %s", verb,
                         growth_text(before, after, before).text + 1, from.text, to.text));
    if (profile->origin.is_estimate || view->diff->profiles[BASE]->origin.is_estimate)
        TRY(arena_format(arena, text, "%s by an estimate", text->data));
    if (view->verdict->limit < 0)
        return NULL;
    return arena_format(arena, text, "%s, %s the limit of %s%%", text->data,
                        gate->fails ? "over" : "within",
                        numeral_exact(view->verdict->limit, 9).text);
}

static quern_error *print_totals(const struct diff *diff, const struct terminal *terminal,
                                 struct output *output)
{
    SCOPED_TABLE(table);
    int64_t totals[2];
    table_column(&table, ALIGN_LEFT, "%s", "");
    table_column(&table, ALIGN_RIGHT, "%s", "");
    table_column(&table, ALIGN_NAME, "%s", "");
    for (size_t side = 0; side < 2; side++) {
        const quern_profile *profile = diff->profiles[side];
        struct span total, inputs, filter;
        totals[side] = profile->totals.items[diff->event];
        TRY(total_text(profile, diff->event, &table.text, &total));
        TRY(inputs_text(profile, &table.text, &inputs));
        TRY((side == NEW ? caveat_text : filter_text)(profile, diff->event, &table.text, &filter));
        table_span(&table, COLOR_DIM, side ? SPAN("New") : SPAN("Base"));
        table_span(&table, COLOR_PLAIN, total);
        table_cell(&table, COLOR_PLAIN, "%s%s%s%s", inputs.data,
                   side && diff->is_normalized ? ", scaled to the base" : "",
                   filter.size ? ". " : "", filter.data);
    }
    enum color color = color_of_change(totals[BASE], totals[NEW]);
    table_span(&table, COLOR_DIM, SPAN("Change"));
    table_cell(&table, color, "%s %s%s",
               change_text(diff->profiles[NEW], diff->event, totals[BASE], totals[NEW]).text,
               event_has_unit(diff->profiles[NEW], diff->event) ? "of " : "",
               event_name(diff->profiles[NEW], diff->event).data);
    table_cell(&table, color, "%s",
               totals[BASE] ? growth_text(totals[BASE], totals[NEW], totals[BASE]).text
                            : "from a base of 0");
    TRY(table_print(&table, terminal, output));
    output_char(output, '\n');
    return NULL;
}

static bool shows_base(enum metric metric, const struct terminal *terminal)
{
    return metric == METRIC_SELF || !terminal->width || terminal->width >= ROOMY_WIDTH;
}

static void add_columns(struct table *table, const struct diff *diff,
                        const struct terminal *terminal)
{
    static const char *const titles[] = {"Self", "Inclusive", "Calls"};
    for (int metric = 0; metric < METRIC_COUNT && diff_has_metric(diff, (enum metric)metric);
         metric++) {
        bool has_base = shows_base((enum metric)metric, terminal);
        if (has_base)
            table_column(table, ALIGN_RIGHT, "%s base", titles[metric]);
        table_column(table, ALIGN_RIGHT, "%s", has_base ? "new" : titles[metric]);
        table_column(table, ALIGN_RIGHT, "change");
        if (metric == METRIC_SELF)
            table_column(table, ALIGN_RIGHT, "%%");
    }
    table_column(table, ALIGN_LEFT, "%s", "");
    table_column(table, ALIGN_NAME, "%s",
                 breakdown_title(diff->breakdowns[NEW].kind == BY_LINE
                                     ? BY_FUNCTION
                                     : diff->breakdowns[NEW].kind));
    table_column(table, diff->breakdowns[NEW].kind == BY_LINE ? ALIGN_LEFT : ALIGN_PLACE, "File");
}

static void add_row(struct table *table, const struct diff *diff, const struct diff_row *row,
                    const struct terminal *terminal)
{
    for (enum metric metric = 0; metric < METRIC_COUNT && diff_has_metric(diff, metric); metric++) {
        int64_t before = diff_value(diff, row, BASE, metric),
                after = diff_value(diff, row, NEW, metric);
        if (shows_base(metric, terminal))
            table_cell(table, COLOR_DIM, "%s", diff_cell(diff, row, BASE, metric).text);
        table_cell(table, COLOR_PLAIN, "%s", diff_cell(diff, row, NEW, metric).text);
        table_cell(table, color_of_change(before, after), "%s",
                   diff_change_cell(diff, row, metric).text);
        if (metric == METRIC_SELF)
            table_cell(
                table, color_of_change(before, after), "%s",
                growth_text(before, after, diff->profiles[BASE]->totals.items[diff->event]).text);
    }
    const struct breakdown_row *named = diff_row_name(row);
    struct span file = diff->breakdowns[NEW].kind == BY_FILE ? SPAN("")
                       : terminal->width                     ? span_base_name(named->file)
                                                             : named->file;
    table_span(table, COLOR_WARM, span_of(diff_row_status(row)));
    table_function(table, COLOR_NAME, SPAN(""), named->name);
    table_cell(table, COLOR_DIM, "%s%s%.0" PRIu32, file.data, named->line ? ":" : "", named->line);
}

quern_error *diff_print(const struct diff_view *view, const struct terminal *terminal,
                        struct output *output)
{
    const struct diff *diff = view->diff;
    const char *noun = breakdown_noun(diff->breakdowns[NEW].kind);
    SCOPED_TABLE(table);
    bool has_bound = false;
    add_columns(&table, diff, terminal);
    for (const struct diff_row *row = diff->rows.items; row && row < diff->rows.items + view->shown;
         row++) {
        add_row(&table, diff, row, terminal);
        has_bound |=
            diff_row_name(row)->is_bound || (row->sides[BASE] && row->sides[BASE]->is_bound);
    }
    TRY(print_totals(diff, terminal, output));
    TRY(table_print(&table, terminal, output));
    output_text(output, view->shown ? "\n" : "");
    if (diff->changed)
        print_paragraph(output, terminal, COLOR_DIM,
                        "%s of %s %s%s changed%s. Percentages are of the base's total.",
                        count_text((int64_t)diff->changed).text,
                        count_text((int64_t)diff->rows.count).text, noun, plural(diff->rows.count),
                        view->shown < diff->changed
                            ? hint_between("; ", terminal->hints.all_rows, "").text
                            : "");
    else
        print_paragraph(output, terminal, COLOR_PLAIN, "No %s changed.", noun);
    print_mark_legend(diff->profiles[diff->profiles[NEW]->origin.is_estimate], has_bound, terminal,
                      output);
    for (size_t i = 0; i < view->verdict->gates.count; i++) {
        const struct gate *gate = &view->verdict->gates.items[i];
        struct span text;
        TRY(gate_text(view, gate, &table.text, &text));
        if (gate->row || view->verdict->limit >= 0)
            print_paragraph(output, terminal, gate->fails ? COLOR_HOT : COLOR_BOLD, "%s%s%s %s.",
                            view->verdict->limit < 0 ? ""
                            : gate->fails            ? "Failed: "
                                                     : "Passed: ",
                            !gate->row ? "the total"
                            : event_has_inclusive(diff->profiles[NEW], diff->event)
                                ? "the inclusive cost of "
                                : "the self cost of ",
                            gate->row ? diff_row_name(gate->row)->name.data : "", text.data);
    }
    return NULL;
}
