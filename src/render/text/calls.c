#include "render/text/calls.h"

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/call_cells.h"
#include "render/text/heading.h"

struct page {
    const struct calls_view *view;
    const struct terminal *terminal;
    struct cost_style style;
    bool has_bound;
};

static void add_row(struct page *page, struct table *table, const char *role, enum color color,
                    const struct neighbour *neighbour)
{
    page->has_bound |= event_has_inclusive(page->style.sides[NEW], page->style.event) &&
                       (neighbour->is_bound[BASE] || neighbour->is_bound[NEW]);
    table_span(table, COLOR_DIM, span_of(role));
    call_cells(table, &page->style, !page->style.sides[BASE], neighbour);
    function_cells(table, page->terminal, color, neighbour->row);
}

static quern_error *add_neighbours(struct page *page, struct table *table, uint32_t function,
                                   enum direction direction)
{
    enum { NAME_COLUMNS = 4 };
    const struct calls_view *view = page->view;
    SCOPED(array_free) neighbour_list list = {0};
    TRY(compared_neighbours(view->calls, function, direction, view->event, &list));
    size_t shown = view->top ? MIN(view->top, list.count) : list.count;
    const char *role = direction == TO_CALLERS ? "Callers" : "Callees";
    size_t gap = list.count && !page->terminal->is_markdown ? table->columns.count : 0;
    table_skip(table, direction == TO_CALLEES ? gap : 0);
    for (size_t i = 0; i < shown; i++)
        add_row(page, table, i ? "" : role, COLOR_NAME, &list.items[i]);
    if (shown < list.count) {
        table_skip(table, table->columns.count - MIN(table->columns.count, NAME_COLUMNS));
        table_cell(table, COLOR_DIM, "and %s more%s",
                   count_text((int64_t)(list.count - shown)).text,
                   hint_between("; ", page->terminal->hints.all_rows, "").text);
        table_end_row(table);
    }
    table_skip(table, direction == TO_CALLERS ? gap : 0);
    return NULL;
}

static quern_error *print_function(struct page *page, uint32_t function, struct output *output)
{
    const struct cost_style *style = &page->style;
    struct diff_row row = compared_function(page->view->calls, function);
    struct neighbour itself = function_as_neighbour(&row, function);
    SCOPED_TABLE(table);
    table_column(&table, ALIGN_LEFT, "%s", "");
    call_columns(&table, style, !style->sides[BASE]);
    function_columns(&table, "Function");

    TRY(add_neighbours(page, &table, function, TO_CALLERS));
    add_row(page, &table,
            event_has_inclusive(style->sides[NEW], style->event) ? "Inclusive" : "Function",
            COLOR_BOLD, &itself);
    table_span(&table, COLOR_DIM, SPAN("Self"));
    cost_cells(&table, style, cost_of_row(&row, METRIC_SELF, style->event));
    table_end_row(&table);
    TRY(add_neighbours(page, &table, function, TO_CALLEES));
    return table_print(&table, page->terminal, output);
}

quern_error *calls_print(const struct calls_view *view, const struct terminal *terminal,
                         struct output *output)
{
    struct page page = {view, terminal, cost_style_of(view->calls->comparison, view->event)};
    page.style.omits_base = is_cramped(terminal);
    const quern_profile *profile = page.style.sides[NEW];
    TRY(print_compared_heading(view->calls->comparison, view->shown, terminal, output));
    for (size_t i = 0; i < view->functions->count; i++) {
        output_text(output, i ? "\n" : "");
        TRY(print_function(&page, view->functions->items[i], output));
    }
    output_text(output, page.has_bound || profile->origin.is_estimate || page.style.sides[BASE]
                            ? "\n"
                            : "");
    print_share_legend(view->calls->comparison, terminal, output);
    print_mark_legend(profile, page.has_bound, terminal, output);
    return NULL;
}
