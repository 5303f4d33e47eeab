#include "render/text/call_cells.h"

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/heading.h"

struct neighbour function_as_neighbour(const struct diff_row *row, uint32_t function)
{
    struct neighbour itself = {function, diff_row_name(row)};
    for (enum side_id side = BASE; side <= NEW; side++) {
        if (!row->sides[side])
            continue;
        itself.costs[side] = row->sides[side]->inclusive;
        itself.calls[side] = row->sides[side]->calls;
        itself.is_bound[side] = row->sides[side]->is_bound;
    }
    return itself;
}

struct shown_cost cost_of_neighbour(const struct neighbour *neighbour, size_t event)
{
    struct shown_cost cost = {0};
    for (enum side_id side = BASE; side <= NEW; side++) {
        cost.is_absent[side] = !neighbour->costs[side];
        cost.sides[side] = neighbour->costs[side] ? neighbour->costs[side][event] : 0;
        cost.is_bound[side] = neighbour->is_bound[side];
    }
    return cost;
}

void call_columns(struct table *table, const struct cost_style *style, bool per_call)
{
    cost_columns(table, style, "Cost");
    calls_columns(table, style);
    if (per_call)
        table_column(table, ALIGN_RIGHT, "Per call");
}

void call_cells(struct table *table, const struct cost_style *style, bool per_call,
                const struct neighbour *neighbour)
{
    const quern_profile *profile = style->sides[NEW];
    bool has_cost = event_has_inclusive(profile, style->event);
    if (has_cost)
        cost_cells(table, style, cost_of_neighbour(neighbour, style->event));
    else
        cost_skip(table, style);
    calls_cells(table, style, neighbour->calls);
    if (per_call && has_cost && profile->origin.counts_calls && neighbour->calls[NEW] > 0)
        table_cell(table, COLOR_PLAIN, "%s%s", inexact_mark(profile, neighbour->is_bound[NEW]),
                   cost_per_call_text(profile, style->event, neighbour->costs[NEW][style->event],
                                      neighbour->calls[NEW])
                       .text);
    else
        table_skip(table, per_call);
}

void function_columns(struct table *table, const char *title)
{
    table_column(table, ALIGN_NAME, "%s", title);
    table_column(table, ALIGN_LEFT, "Inlined");
    table_column(table, ALIGN_PLACE, "File");
    table_column(table, ALIGN_PLACE, "Object");
}

void function_cells(struct table *table, const struct terminal *terminal, enum color color,
                    const struct breakdown_row *row)
{
    table_function(table, color, SPAN(""), row->name);
    table_inlined(table, row->inlined);
    table_path(table, terminal, row->file);
    table_path(table, terminal, row->object);
}
