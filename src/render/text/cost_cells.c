#include "render/text/cost_cells.h"

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/heading.h"

struct shown_cost cost_of_row(const struct diff_row *row, enum metric metric, size_t event)
{
    struct shown_cost cost = {0};
    for (enum side_id side = BASE; side <= NEW; side++) {
        const struct breakdown_row *found = row->sides[side];
        cost.is_absent[side] = !found;
        if (!found)
            continue;
        cost.sides[side] = (metric == METRIC_SELF ? found->self : found->inclusive)[event];
        cost.is_bound[side] = metric != METRIC_SELF && found->is_bound;
    }
    return cost;
}

static size_t column_count(const struct cost_style *style)
{
    size_t count = !style->sides[BASE]  ? !style->omits_costs + !style->omits_shares
                   : style->omits_costs ? 2
                                        : 2 + !style->omits_base + !style->omits_shares;
    return count + (style->bar_width > 0);
}

/// A figure and, in a comparison, its change.
static void add_titles(struct table *table, const struct cost_style *style, const char *title)
{
    const char *mark = style->is_sorted ? "▾ " : "";
    table_column(table, ALIGN_RIGHT, "%s%s", style->sides[BASE] ? "" : mark, title);
    if (style->sides[BASE])
        table_column(table, ALIGN_RIGHT, "%schange", mark);
}

void cost_columns(struct table *table, const struct cost_style *style, const char *title)
{
    bool has_base = style->sides[BASE] && !style->omits_costs && !style->omits_base;
    if (has_base)
        table_column(table, ALIGN_RIGHT, "%s base", title);
    add_titles(table, style, has_base ? "new" : title);
    if (!style->omits_costs && !style->omits_shares)
        table_column(table, ALIGN_RIGHT, "%%");
    if (!style->bar_width)
        return;
    table_column(table, ALIGN_LEFT, "%s", "");
    table_widen_last(table, style->bar_width);
}

void cost_skip(struct table *table, const struct cost_style *style)
{
    table_skip(table, column_count(style));
}

static const char *mark_of(const struct cost_style *style, struct shown_cost cost,
                           enum side_id side)
{
    return cost.is_estimate ? "~" : inexact_mark(style->sides[side], cost.is_bound[side]);
}

static const char *mark_of_change(const struct cost_style *style, struct shown_cost cost)
{
    return *mark_of(style, cost, BASE) || *mark_of(style, cost, NEW) ? "~" : "";
}

static int64_t total_of(const struct cost_style *style, enum side_id side)
{
    return style->sides[side]->totals.items[style->event];
}

static struct numeral side_text(const struct cost_style *style, struct shown_cost cost,
                                enum side_id side, bool as_share)
{
    struct numeral text = {"-"};
    if (!cost.is_absent[side])
        stpcpy(stpcpy(text.text, mark_of(style, cost, side)),
               (as_share ? share_text(cost.sides[side], total_of(style, side))
                         : cost_text(style->sides[side], style->event, cost.sides[side]))
                   .text);
    return text;
}

/// A line in steps of half a column, since blocks on rows that touch would run into one another.
static void add_bar(struct table *table, const struct cost_style *style, enum color color,
                    uint64_t part, int64_t total)
{
    uint64_t whole = MAX(style->full_bar ? style->full_bar : magnitude(total), 1);
    size_t halves = (size_t)(((int128)MIN(part, whole) * style->bar_width * 2 + whole / 2) / whole);
    char bar[LONGEST_COST_BAR * sizeof "━"] = "", *end = bar;
    for (; halves > 1; halves -= 2)
        end = stpcpy(end, "━");
    if (style->bar_width)
        table_cell(table, color, "%s%s", bar, halves ? "╸" : "");
}

static void add_single(struct table *table, const struct cost_style *style, struct shown_cost cost)
{
    int64_t value = cost.sides[NEW], total = total_of(style, NEW);
    enum color plain = cost.color || value ? cost.color : COLOR_DIM,
               by_share = cost.color || style->bar_width ? plain : color_of_share(value, total);
    if (!style->omits_costs)
        table_cell(table, style->omits_shares ? by_share : plain, "%s",
                   side_text(style, cost, NEW, false).text);
    if (!style->omits_shares)
        table_cell(
            table, by_share, "%s",
            (style->omits_costs ? side_text(style, cost, NEW, true) : share_text(value, total))
                .text);
    add_bar(table, style, cost.color ? cost.color : COLOR_WARM, magnitude(value), total);
}

static void add_both(struct table *table, const struct cost_style *style, struct shown_cost cost)
{
    int64_t before = cost.sides[BASE], after = cost.sides[NEW], total = total_of(style, BASE);
    enum color color = color_of_change(before, after);
    const char *mark = mark_of_change(style, cost);
    if (!style->omits_costs && !style->omits_base)
        table_cell(table, COLOR_DIM, "%s", side_text(style, cost, BASE, false).text);
    table_cell(table, cost.color, "%s", side_text(style, cost, NEW, style->omits_costs).text);
    if (!style->omits_costs)
        table_cell(table, color, "%s%s", mark,
                   change_text(style->sides[NEW], style->event, before, after).text);
    if (!style->omits_shares)
        table_cell(table, color, "%s%s", style->omits_costs ? mark : "",
                   growth_text(before, after, total).text);
    add_bar(table, style, color, difference(before, after), total);
}

void cost_cells(struct table *table, const struct cost_style *style, struct shown_cost cost)
{
    if (style->omits_zeros && !cost.sides[BASE] && !cost.sides[NEW])
        cost_skip(table, style);
    else
        (style->sides[BASE] ? add_both : add_single)(table, style, cost);
}

quern_error *cost_phrase(const struct cost_style *style, struct shown_cost cost,
                         struct arena *arena, struct span *text)
{
    if (style->omits_costs && !style->sides[BASE])
        return arena_format(arena, text, "%s", side_text(style, cost, NEW, true).text);
    if (style->omits_costs)
        return arena_format(
            arena, text, "%s%s", mark_of_change(style, cost),
            growth_text(cost.sides[BASE], cost.sides[NEW], total_of(style, BASE)).text);
    if (!style->sides[BASE])
        return arena_format(arena, text, "%s (%s)", side_text(style, cost, NEW, false).text,
                            share_text(cost.sides[NEW], total_of(style, NEW)).text);
    return arena_format(arena, text, "%s → %s (%s%s)", side_text(style, cost, BASE, false).text,
                        side_text(style, cost, NEW, false).text, mark_of_change(style, cost),
                        growth_text(cost.sides[BASE], cost.sides[NEW], total_of(style, BASE)).text);
}

quern_error *row_phrase(const struct cost_style *style, const struct diff_row *row,
                        struct arena *arena, struct span *text)
{
    const struct breakdown_row *named = diff_row_name(row);
    struct span part;
    TRY(cost_phrase(style, cost_of_row(row, METRIC_SELF, style->event), arena, &part));
    TRY(arena_format(arena, text, "self %s", part.data));
    if (!named->inclusive)
        return NULL;
    TRY(cost_phrase(style, cost_of_row(row, METRIC_INCLUSIVE, style->event), arena, &part));
    if (event_has_inclusive(style->sides[NEW], style->event))
        TRY(arena_format(arena, text, "%s, inclusive %s", text->data, part.data));
    int64_t before = row->sides[BASE] ? row->sides[BASE]->calls : 0,
            calls = row->sides[NEW] ? row->sides[NEW]->calls : 0;
    bool shows_before = style->sides[BASE] && before != calls;
    if (named->inlined == INLINED_ALWAYS)
        return arena_format(arena, text, "%s, inlined", text->data);
    return counts_calls(style) ? arena_format(arena, text, "%s, %s%s%s call%s", text->data,
                                              shows_before ? count_text(before).text : "",
                                              shows_before ? " → " : "", count_text(calls).text,
                                              plural((size_t)calls))
                               : NULL;
}

bool counts_calls(const struct cost_style *style)
{
    return style->sides[NEW]->origin.counts_calls &&
           (!style->sides[BASE] || style->sides[BASE]->origin.counts_calls);
}

void calls_columns(struct table *table, const struct cost_style *style)
{
    add_titles(table, style, "Calls");
}

void calls_cells(struct table *table, const struct cost_style *style, const int64_t *calls)
{
    if (!calls || !counts_calls(style)) {
        table_skip(table, style->sides[BASE] ? 2 : 1);
        return;
    }
    table_calls(table, style->sides[NEW], calls[NEW]);
    if (style->sides[BASE])
        table_cell(table, color_of_change(calls[BASE], calls[NEW]), "%s%s",
                   calls[NEW] > calls[BASE] ? "+" : "", count_text(calls[NEW] - calls[BASE]).text);
}
