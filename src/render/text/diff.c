#include "render/text/diff.h"

#include <inttypes.h>

#include "model/events.h"
#include "render/change_text.h"
#include "render/quantity.h"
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

struct numeral diff_growth_cell(const struct diff *diff, const struct diff_row *row,
                                bool is_of_total)
{
    int64_t before = diff_value(diff, row, BASE, METRIC_SELF);
    return growth_text(before, diff_value(diff, row, NEW, METRIC_SELF),
                       is_of_total ? diff->profiles[BASE]->totals.items[diff->event] : before);
}

bool diff_shows_metric(const struct diff *diff, enum metric metric)
{
    return metric == METRIC_SELF ||
           (metric < METRIC_COUNT && !diff->has_runs && diff_has_metric(diff, metric));
}

quern_error *diff_runs_summary(const struct diff *diff, struct arena *arena, struct span *text)
{
    const char *noun = breakdown_noun(diff->breakdowns[NEW].kind);
    size_t too_small = diff->rows.count - diff->tested;
    TRY(arena_format(arena, text, "%s of %s %s%s changed by more than the noise.",
                     diff->changed ? count_text((int64_t)diff->changed).text : "None",
                     count_text((int64_t)diff->tested).text, noun, plural(diff->tested)));
    if (too_small)
        TRY(arena_format(arena, text, "%s %s more had too little self cost to tell.", text->data,
                         count_text((int64_t)too_small).text));
    return diff->changed > 1
               ? arena_format(arena, text, "%s The intervals hold together with 95%% confidence.",
                              text->data)
               : NULL;
}

static bool shows_base(enum metric metric, const struct terminal *terminal)
{
    return metric == METRIC_SELF || !terminal->width || terminal->width >= ROOMY_WIDTH;
}

static void add_columns(struct table *table, const struct diff *diff,
                        const struct terminal *terminal)
{
    static const char *const titles[] = {"Self", "Inclusive", "Calls"};
    for (enum metric metric = 0; diff_shows_metric(diff, metric); metric++) {
        bool has_base = shows_base(metric, terminal);
        if (has_base)
            table_column(table, ALIGN_RIGHT, "%s base", titles[metric]);
        table_column(table, ALIGN_RIGHT, "%s", has_base ? "new" : titles[metric]);
        table_column(table, ALIGN_RIGHT, "change");
        if (metric == METRIC_SELF)
            table_column(table, ALIGN_RIGHT, "%%");
    }
    if (diff->has_runs)
        table_column(table, ALIGN_RIGHT, "Interval");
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
    for (enum metric metric = 0; diff_shows_metric(diff, metric); metric++) {
        int64_t before = diff_value(diff, row, BASE, metric),
                after = diff_value(diff, row, NEW, metric);
        if (shows_base(metric, terminal))
            table_cell(table, COLOR_DIM, "%s", diff_cell(diff, row, BASE, metric).text);
        table_cell(table, COLOR_PLAIN, "%s", diff_cell(diff, row, NEW, metric).text);
        table_cell(table, color_of_change(before, after), "%s",
                   diff_change_cell(diff, row, metric).text);
        if (metric == METRIC_SELF)
            table_cell(table, color_of_change(before, after), "%s",
                       diff_growth_cell(diff, row, !diff->has_runs).text);
    }
    if (diff->has_runs)
        table_cell(table, COLOR_PLAIN, "%s", row_interval_text(diff, row).text);
    const struct breakdown_row *named = diff_row_name(row);
    struct span file = diff->breakdowns[NEW].kind == BY_FILE ? SPAN("")
                       : terminal->width                     ? span_base_name(named->file)
                                                             : named->file;
    table_span(table, COLOR_WARM, span_of(diff_row_status(row)));
    table_function(table, COLOR_NAME, SPAN(""), named->name);
    table_cell(table, COLOR_DIM, "%s%s%.0" PRIu32, file.data, named->line ? ":" : "", named->line);
}

static quern_error *print_summary(const struct diff_section *section,
                                  const struct terminal *terminal, struct output *output)
{
    const struct diff *diff = &section->diff;
    const char *noun = breakdown_noun(diff->breakdowns[NEW].kind);
    const char *hint = section->shown < diff->changed ? terminal->hints.all_rows : NULL;
    SCOPED_ARENA(scratch);
    struct span text;
    if (diff->has_runs) {
        TRY(diff_runs_summary(diff, &scratch, &text));
        print_paragraph(output, terminal, diff->changed ? COLOR_DIM : COLOR_PLAIN, "%s%s%s%s",
                        text.data, diff->changed ? " Percentages are of each row's own base." : "",
                        hint ? " " : "", hint_between("", hint, ".").text);
    } else if (diff->changed) {
        print_paragraph(output, terminal, COLOR_DIM,
                        "%s of %s %s%s changed%s. Percentages are of the base's total.",
                        count_text((int64_t)diff->changed).text,
                        count_text((int64_t)diff->rows.count).text, noun, plural(diff->rows.count),
                        hint_between("; ", hint, "").text);
    } else {
        print_paragraph(output, terminal, COLOR_PLAIN, "No %s changed.", noun);
    }
    return NULL;
}

static quern_error *print_rows(const struct diff_section *section, const struct terminal *terminal,
                               struct output *output)
{
    const struct diff *diff = &section->diff;
    SCOPED_TABLE(table);
    bool has_bound = false;
    add_columns(&table, diff, terminal);
    for (const struct diff_row *row = diff->rows.items;
         row && row < diff->rows.items + section->shown; row++) {
        add_row(&table, diff, row, terminal);
        has_bound |=
            diff_row_name(row)->is_bound || (row->sides[BASE] && row->sides[BASE]->is_bound);
    }
    TRY(table_print(&table, terminal, output));
    output_text(output, section->shown ? "\n" : "");
    TRY(print_summary(section, terminal, output));
    print_mark_legend(diff->profiles[diff->profiles[NEW]->origin.is_estimate],
                      has_bound && !diff->has_runs, terminal, output);
    return NULL;
}

static quern_error *print_gate(const struct diff_section *section, const struct gate *gate,
                               bool names_event, const struct terminal *terminal,
                               struct output *output)
{
    const struct diff *diff = &section->diff;
    const char *title = gate_title(&section->verdict, gate);
    SCOPED_ARENA(scratch);
    struct span subject, text, advice;
    TRY(gate_subject(diff, gate, names_event, &scratch, &subject));
    TRY(gate_text(diff, &section->verdict, gate, &scratch, &text));
    TRY(gate_advice(&section->verdict, gate, &scratch, &advice));
    if (gate->row || title)
        print_paragraph(
            output, terminal, title && gate->outcome == OUTCOME_REGRESSED ? COLOR_HOT : COLOR_BOLD,
            "%s%s%s %s.", title ? title : "", title ? ": " : "", subject.data, text.data);
    print_paragraph(output, terminal, COLOR_PLAIN, "%s", advice.data);
    return NULL;
}

quern_error *diff_print(const struct diff_view *view, const struct terminal *terminal,
                        struct output *output)
{
    for (size_t i = 0; i < view->sections.count; i++) {
        const struct diff_section *section = &view->sections.items[i];
        uint32_t event = (uint32_t)section->diff.event;
        output_text(output, i ? "\n\n" : "");
        TRY(print_compared_heading(view->comparison, (struct event_list){&event, 1}, terminal,
                                   output));
        TRY(print_rows(section, terminal, output));
        for (size_t j = 0; j < section->verdict.gates.count; j++)
            TRY(print_gate(section, &section->verdict.gates.items[j], view->sections.count > 1,
                           terminal, output));
    }
    return NULL;
}
