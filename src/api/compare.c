// The public functions that compare profiles.
#include <math.h>
#include <stdlib.h>

#include "api/shared.h"
#include "api/table.h"
#include "model/events.h"
#include "render/change_text.h"
#include "render/data/diff.h"
#include "render/text/diff.h"

#define LARGEST_LIMIT 1e9

struct quern_comparison {
    struct query query;
    struct diff_view view; ///< With one section, which has all rows in order.
};

static quern_error *check_options(const quern_compare_options *given)
{
    bool names_functions = list_length(given->functions);
    if (given->normalize && given->runs)
        return error_usage("runs compare the totals too, so they cannot be normalized");
    if (names_functions && given->by != QUERN_BY_FUNCTION)
        return error_usage("functions can be gates only where the rows are functions");
    if (given->normalize && given->has_limit && !names_functions)
        return error_usage("normalizing makes the totals equal, so a limit needs a function");
    return !given->has_limit || (given->limit >= 0 && given->limit <= LARGEST_LIMIT)
               ? NULL
               : error_usage("a limit is a percentage from 0 to 10^9, not %g", given->limit);
}

static quern_error *compare(quern_comparison *comparison, struct request *request,
                            const quern_compare_options *given)
{
    struct query *query = &comparison->query;
    struct diff_settings settings = {
        .events = {&query->event, 1},
        .functions = given->functions,
        .function_count = list_length(given->functions),
        .lists_all = true,
    };
    TRY(check_options(given));
    TRY(breakdown_kind_of(given->by, &settings.by));
    settings.limit = given->has_limit ? llround(given->limit * PERCENT) : -1;
    request->needs = (struct needs){DETAIL_LINES, settings.by == BY_THREAD, .rows = settings.by};
    request->selection = (struct selection){given->event, .definitions.named = {given->event},
                                            .normalize = given->normalize};
    request->has_runs = given->runs;
    TRY(query_load(query, request));
    comparison->view.comparison = &query->comparison;
    TRY(diff_view_judge(&comparison->view, &settings, &query->profile.warnings));
    deliver_warnings(&query->profile.warnings, given->on_warning, given->context);
    return NULL;
}

quern_error *quern_compare(const quern_profile *const *base, size_t base_count,
                           const quern_profile *const *now, size_t now_count,
                           const quern_compare_options *options, quern_comparison **comparison)
{
    struct request request = {.inputs = {[BASE] = {.count = base_count, .profiles = base},
                                         [NEW] = {.count = now_count, .profiles = now}}};
    *comparison = NULL;
    if (!base_count || !now_count)
        return error_usage("each side needs a profile");
    quern_comparison *made = calloc(1, sizeof *made);
    quern_error *error =
        made ? compare(made, &request, options ? options : &(quern_compare_options){0})
             : error_no_memory();
    if (error)
        quern_comparison_free(made);
    else
        *comparison = made;
    return error;
}

void quern_comparison_free(quern_comparison *comparison)
{
    if (comparison) {
        diff_view_free(&comparison->view);
        query_free(&comparison->query);
    }
    free(comparison);
}

quern_verdict quern_comparison_verdict(const quern_comparison *comparison)
{
    static const quern_verdict verdicts[] = {[OUTCOME_HELD] = QUERN_HELD,
                                             [OUTCOME_INCONCLUSIVE] = QUERN_INCONCLUSIVE,
                                             [OUTCOME_REGRESSED] = QUERN_REGRESSED};
    return verdicts[comparison->view.sections.items->verdict.outcome];
}

static void add_change(quern_table *table)
{
    table_add(table, "change", QUERN_COLUMN_REAL);
    table_add(table, "low", QUERN_COLUMN_REAL);
    table_add(table, "high", QUERN_COLUMN_REAL);
}

/// `noise` is NULL without runs.
static void put_change(quern_table *table, int64_t before, int64_t after,
                       const struct change *noise)
{
    struct change change = noise ? *noise : (struct change){{before, after}};
    const long double costs[] = {change.means[NEW], change.lower, change.upper};
    long double base = change.means[BASE];
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        if (base != 0 && (noise || !i))
            table_put_real(table, (double)((costs[i] - base) / fabsl(base) * 100));
        else
            table_put_missing(table);
    }
}

quern_error *quern_comparison_gates(const quern_comparison *comparison, quern_table **result)
{
    const struct diff_section *section = comparison->view.sections.items;
    const struct diff *diff = &section->diff;
    SCOPED_ARENA(scratch);
    SCOPED_TABLE(table);
    *result = NULL;
    table_add(&table, "function", QUERN_COLUMN_TEXT);
    table_add_cost(&table, SPAN("base"), diff->profiles[BASE], diff->event);
    table_add_cost(&table, SPAN("new"), diff->profiles[NEW], diff->event);
    add_change(&table);
    table_add(&table, "verdict", QUERN_COLUMN_TEXT);
    table_add(&table, "text", QUERN_COLUMN_TEXT);
    for (size_t i = 0; i < section->verdict.gates.count; i++) {
        const struct gate *gate = &section->verdict.gates.items[i];
        struct span subject, text;
        TRY(gate_subject(diff, gate, true, &scratch, &subject));
        TRY(gate_text(diff, &section->verdict, gate, &scratch, &text));
        TRY(arena_format(&scratch, &text, "%s %s", subject.data, text.data));
        table_put_text(&table, gate->row ? diff_row_name(gate->row)->name : SPAN(""));
        for (enum side_id side = BASE; side <= NEW; side++)
            table_put_cost(&table, diff->profiles[side], diff->event, gate->costs[side]);
        put_change(&table, gate->costs[BASE], gate->costs[NEW],
                   diff->has_runs ? &gate->change : NULL);
        table_put_text(&table, span_of(outcome_name(gate->outcome)));
        table_put_text(&table, text);
    }
    return table_finish(&table, result);
}

static void add_row_columns(quern_table *table, const struct diff *diff, bool by_line)
{
    table_add(table, "name", QUERN_COLUMN_TEXT);
    table_add(table, "file", QUERN_COLUMN_TEXT);
    table_add(table, "object", QUERN_COLUMN_TEXT);
    table_add(table, by_line ? "line" : "base_calls", QUERN_COLUMN_INTEGER);
    if (!by_line) {
        table_add(table, "new_calls", QUERN_COLUMN_INTEGER);
        table_add(table, "exact", QUERN_COLUMN_BOOLEAN);
    }
    add_change(table);
    table_add(table, "significant", QUERN_COLUMN_BOOLEAN);
    table_add_costs(table, "base_self_", diff->profiles[BASE]);
    table_add_costs(table, "new_self_", diff->profiles[NEW]);
    if (!by_line) {
        table_add_costs(table, "base_inclusive_", diff->profiles[BASE]);
        table_add_costs(table, "new_inclusive_", diff->profiles[NEW]);
    }
}

static void put_row(quern_table *table, const struct diff *diff, const struct diff_row *row,
                    bool by_line)
{
    table_put_names(table, diff_row_name(row));
    for (enum side_id side = BASE; !by_line && side <= NEW; side++) {
        if (row->sides[side])
            table_put_calls(table, diff->profiles[side], row->sides[side]->calls);
        else
            table_put_missing(table);
    }
    table_put_integer(table, by_line ? diff_row_name(row)->line
                                     : !diff_is_inexact(diff, row, METRIC_INCLUSIVE));
    put_change(table, diff_value(diff, row, BASE, METRIC_SELF),
               diff_value(diff, row, NEW, METRIC_SELF), row->test ? &row->test->change : NULL);
    if (row->test)
        table_put_integer(table, row->test->is_significant);
    else
        table_put_missing(table);
    for (enum side_id side = BASE; side <= NEW; side++)
        table_put_costs(table, diff->profiles[side],
                        row->sides[side] ? row->sides[side]->self : NULL);
    for (enum side_id side = BASE; !by_line && side <= NEW; side++)
        table_put_costs(table, diff->profiles[side],
                        row->sides[side] ? row->sides[side]->inclusive : NULL);
}

quern_error *quern_comparison_rows(const quern_comparison *comparison, quern_table **result)
{
    const struct diff *diff = &comparison->view.sections.items->diff;
    bool by_line = diff->breakdowns[NEW].kind == BY_LINE;
    SCOPED_TABLE(table);
    *result = NULL;
    add_row_columns(&table, diff, by_line);
    for (size_t i = 0; i < diff->rows.count; i++)
        put_row(&table, diff, &diff->rows.items[i], by_line);
    return table_finish(&table, result);
}

static quern_error *write_view(const quern_comparison *comparison, struct span format,
                               struct output *output)
{
    struct diff_section section = *comparison->view.sections.items;
    struct diff_view view = {&comparison->query.comparison, {&section, 1}, .has_size_limit = true};
    uint32_t events[MAX_EVENTS];
    if (span_is(format, "json")) {
        view.events = (struct event_list){events, event_count(&comparison->query.profile)};
        for (uint32_t event = 0; event < view.events.count; event++)
            events[event] = event;
        return diff_write_json(&view, output);
    }
    bool is_text = span_is(format, "text");
    section.shown = MIN(section.diff.changed, is_text ? DIFF_TABLE_ROWS : DIFF_MARKDOWN_ROWS);
    if (is_text)
        return diff_print(&view, &(struct terminal){0}, output);
    return span_is(format, "markdown")
               ? diff_write_markdown(&view, output)
               : error_usage("a comparison is written as text, markdown or json, not as '%.*s'",
                             SPAN_ARGS(format));
}

quern_error *quern_comparison_write(const quern_comparison *comparison, const char *path,
                                    const char *format, const quern_write_options *options)
{
    quern_write_options given = options ? *options : (quern_write_options){0};
    SCOPED_DELIVERY(delivery, given);
    TRY(delivery_open(&delivery, path));
    return delivery_finish(&delivery, write_view(comparison, span_of(format), &delivery.output));
}

quern_error *quern_comparison_draw_flame_graph(const quern_comparison *comparison, const char *path,
                                               const quern_flame_graph_options *options)
{
    quern_flame_graph_options given = options ? *options : (quern_flame_graph_options){0};
    SCOPED(warnings_free) struct warnings warnings = {0};
    uint32_t event;
    TRY(event_named(&comparison->query.profile, given.event, &event));
    return draw_flame_graph(&comparison->query.comparison, event, path, given, &warnings);
}

quern_error *quern_comparison_draw_page(const quern_comparison *comparison, const char *path,
                                        const quern_page_options *options)
{
    quern_page_options given = options ? *options : (quern_page_options){0};
    SCOPED(warnings_free) struct warnings warnings = {0};
    uint32_t event;
    TRY(event_named(&comparison->query.profile, given.event, &event));
    return draw_page(&comparison->query.comparison, event, path, given, &warnings);
}
