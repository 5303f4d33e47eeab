#include "render/text/report.h"

#include <inttypes.h>

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/heading.h"
#include "render/text/memory.h"

/// Without calls, as in Cachegrind, inclusive costs would only repeat the self costs.
static bool shows_inclusive(const struct report *report)
{
    const struct breakdown *breakdown = &report->breakdown;
    struct event_list shown = report->settings.shown;
    for (size_t i = 0; i < breakdown->rows.count && breakdown->kind != BY_LINE; i++) {
        const struct breakdown_row *row = &breakdown->rows.items[i];
        for (size_t j = 0; j < shown.count; j++)
            if (row->self[shown.events[j]] != row->inclusive[shown.events[j]])
                return true;
    }
    return false;
}

static void add_cost_columns(struct table *table, const struct report *report, bool are_inclusive)
{
    struct event_list shown = report->settings.shown;
    const char *title = are_inclusive ? "Inclusive" : "Self";
    for (size_t i = 0; i < shown.count; i++) {
        if (are_inclusive && !event_has_inclusive(report->profile, shown.events[i]))
            continue;
        if (shown.count == 1)
            table_column(table, ALIGN_RIGHT, "%s", title);
        else
            table_column(table, ALIGN_RIGHT, "%s %s", title,
                         event_name(report->profile, shown.events[i]).data);
        table_column(table, ALIGN_RIGHT, "%%");
    }
}

static void add_columns(struct table *table, const struct report *report, bool has_inclusive)
{
    enum breakdown_kind by = report->settings.by;
    add_cost_columns(table, report, false);
    if (has_inclusive)
        add_cost_columns(table, report, true);
    if (by != BY_LINE)
        table_column(table, ALIGN_RIGHT, "Calls");
    table_column(table, by == BY_LINE ? ALIGN_LEFT : ALIGN_NAME, "%s", breakdown_title(by));
    if (by == BY_LINE)
        table_column(table, ALIGN_NAME, "Function");
    if (by == BY_FUNCTION) {
        table_column(table, ALIGN_LEFT, "Inlined");
        table_column(table, ALIGN_PLACE, "File");
        table_column(table, ALIGN_PLACE, "Object");
    }
}

static void add_row(struct table *table, const struct report *report,
                    const struct breakdown_row *row, bool has_inclusive,
                    const struct terminal *terminal)
{
    const quern_profile *profile = report->profile;
    struct event_list shown = report->settings.shown;
    for (size_t i = 0; i < shown.count; i++)
        table_cost(table, profile, shown.events[i], row->self[shown.events[i]], self_mark(profile));
    for (size_t i = 0; has_inclusive && i < shown.count; i++)
        if (event_has_inclusive(profile, shown.events[i]))
            table_cost(table, profile, shown.events[i], row->inclusive[shown.events[i]],
                       inexact_mark(profile, row->is_bound));
    if (report->settings.by == BY_LINE) {
        struct span file = terminal->width ? span_base_name(row->file) : row->file;
        table_cell(table, COLOR_PLAIN, "%s%s%.0" PRIu32, file.size ? file.data : "???",
                   row->line ? ":" : "", row->line);
    } else if (row->inlined == INLINED_ALWAYS && !row->calls) {
        table_skip(table, 1);
    } else {
        table_calls(table, profile, row->calls);
    }
    table_function(table, COLOR_NAME, SPAN(""), row->name);
    if (report->settings.by == BY_FUNCTION) {
        table_inlined(table, row->inlined);
        table_path(table, terminal, row->file);
        table_path(table, terminal, row->object);
    }
}

static void print_left_out(const struct report *report, const struct terminal *terminal,
                           struct output *output)
{
    size_t all = report->breakdown.rows.count, left_out = all - report->shown_rows;
    const char *noun = breakdown_noun(report->settings.by);
    uint32_t event = report->settings.sort.events[0];
    if (!all)
        print_paragraph(output, terminal, COLOR_DIM, "The profile holds no costs.");
    if (left_out)
        print_paragraph(
            output, terminal, COLOR_DIM, "Left out: %s of %s %s%s, with %s of the self cost.%s",
            count_text((int64_t)left_out).text, count_text((int64_t)all).text, noun, plural(all),
            share_text(report->self_left_out, report->profile->totals.items[event]).text,
            hint_between(" ", terminal->hints.all_rows, ".").text);
}

quern_error *report_print(const struct report *report, const struct terminal *terminal,
                          struct output *output)
{
    SCOPED_TABLE(table);
    bool has_inclusive = shows_inclusive(report), has_bound = false;
    add_columns(&table, report, has_inclusive);
    for (size_t i = 0; i < report->shown_rows; i++) {
        add_row(&table, report, &report->breakdown.rows.items[i], has_inclusive, terminal);
        has_bound |= report->breakdown.rows.items[i].is_bound;
    }
    TRY(print_heading(report->profile, report->settings.shown, terminal, output));
    TRY(table_print(&table, terminal, output));
    if (report->shown_rows && (has_bound || report->profile->origin.is_estimate ||
                               report->shown_rows < report->breakdown.rows.count))
        output_char(output, '\n');
    print_left_out(report, terminal, output);
    print_mark_legend(report->profile, has_bound, terminal, output);
    return print_largest_stack(report, terminal, output);
}
