// The call tree as rows that open and close.
#include "tui/boxes.h"
#include "tui/list.h"

enum { NAME_ROOM = 52, WIDE_INDENT_FROM = 120 };

struct tree_rows {
    index_array rows; ///< The boxes in sight.
    struct list list;
    struct cost_style style;
    uint32_t first_depth, most_levels; ///< Of the indentation, which follows the cursor.
};

static struct tree_rows *state_of(const struct browser *browser)
{
    return browser->states[VIEW_TREE];
}

static bool has_children(const struct boxes *boxes, uint32_t box)
{
    return boxes->end[box] > box + 1;
}

static struct spot spot_of(const struct browser *browser, size_t row)
{
    uint32_t box = state_of(browser)->rows.items[row];
    return (struct spot){box, browser->boxes->tree.boxes.items[box].function, .kind = 1};
}

static void add_columns(struct browser *browser, struct table *table)
{
    struct cost_style style = state_of(browser)->style;
    bool reverse = browser->boxes->reverse;
    cost_columns(table, &style, reverse ? "Self" : "Inclusive");
    style.bar_width = 0;
    if (!reverse)
        cost_columns(table, &style, "Self");
    table_column(table, ALIGN_CODE, "%s", reverse ? "Function, and its callers" : "Function");
}

static void add_cells(struct browser *browser, struct table *table, size_t row)
{
    const struct tree_rows *state = state_of(browser);
    const struct boxes *boxes = browser->boxes;
    uint32_t id = state->rows.items[row];
    const struct box *box = &boxes->tree.boxes.items[id];
    struct cost_style style = state->style;
    struct shown_cost total = box_cost(boxes, box->total);
    total.is_estimate &= id > 0;
    cost_cells(table, &style, total);
    style.bar_width = 0;
    style.omits_zeros = true;
    if (!boxes->reverse)
        cost_cells(table, &style, box_cost(boxes, box->self));
    uint32_t level = MIN(box->depth - MIN(box->depth, state->first_depth), state->most_levels);
    struct span lead = SPAN("");
    table_try(table,
              arena_format(&table->text, &lead, "%*s%s ",
                           (int)level * (browser->screen.width >= WIDE_INDENT_FROM ? 2 : 1), "",
                           box->depth < state->first_depth ? "‹"
                           : !has_children(boxes, id)      ? (box->hidden_children ? "…" : "·")
                           : boxes->is_open[id]            ? "▾"
                                                           : "▸"));
    table_function(table, box_matches(boxes, id) ? COLOR_HOT : COLOR_PLAIN, lead,
                   box_name(browser, id));
}

static quern_error *on_move(struct browser *browser, size_t row)
{
    return boxes_go(browser, state_of(browser)->rows.items[row]);
}

static const struct list_source source = {add_columns, add_cells, spot_of, .on_move = on_move};

static quern_error *prepare(struct browser *browser)
{
    struct tree_rows *state = state_of(browser);
    struct boxes *boxes = browser->boxes;
    struct list *list = browser->list = &state->list;
    TRY(boxes_prepare(browser));
    for (uint32_t box = boxes->cursor; box;)
        boxes->is_open[box = boxes->parent[box]] = true;
    state->rows.count = 0;
    size_t cursor = 0;
    for (uint32_t box = boxes->zoom; has_boxes(browser) && box < boxes->end[boxes->zoom];
         box = boxes->is_open[box] ? box + 1 : boxes->end[box]) {
        cursor = box == boxes->cursor ? state->rows.count : cursor;
        TRY(array_push(&state->rows, box));
    }
    list->count = state->rows.count;
    if (browser->has_moved) {
        list_reset(list, &source, list->count);
        list->is_placed = false;
    } else if (cursor != list->cursor && list->count) {
        list_jump(browser, list, cursor);
    }
    list->cursor = cursor;
    return NULL;
}

static void forget(void *state)
{
    array_free(&((struct tree_rows *)state)->rows);
}

/// Shifts the rows no further than it takes to show the cursor's depth and a few more.
static void follow_depth(struct browser *browser)
{
    enum { LEVELS_AHEAD = 4 };
    struct tree_rows *state = state_of(browser);
    const struct box *all = browser->boxes->tree.boxes.items;
    int64_t depth = all[browser->boxes->cursor].depth,
            most = MAX(browser->screen.width / 4, 2 * LEVELS_AHEAD),
            first = MIN(state->first_depth, depth - most / 2);
    first = MAX(first, depth + LEVELS_AHEAD - most);
    state->first_depth = (uint32_t)MAX(first, all[browser->boxes->zoom].depth);
    state->most_levels = (uint32_t)most + LEVELS_AHEAD;
}

static quern_error *draw(struct browser *browser, struct stage stage)
{
    struct tree_rows *state = state_of(browser);
    if (!has_boxes(browser)) {
        draw_notice(browser, stage.area, SPAN("There are no stacks to show."));
        return NULL;
    }
    state->style = fitting_style(browser, (stage.area.width - NAME_ROOM) * 2 / 3 + 12,
                                 browser->boxes->reverse ? 1 : 2);
    follow_depth(browser);
    TRY(draw_matches(browser, &stage.area));
    return list_draw(browser, &state->list, stage);
}

/// Opening goes on down for as long as one child has most of the cost.
static quern_error *open_or_close(struct browser *browser, int key)
{
    (void)key;
    struct boxes *boxes = browser->boxes;
    const struct box *all = boxes->tree.boxes.items;
    uint32_t box = boxes->cursor;
    boxes->is_open[box] = !boxes->is_open[box];
    for (; boxes->is_open[box] && has_children(boxes, box) &&
           all[box + 1].total.width > all[box].total.width / 2;
         box++)
        boxes->is_open[box + 1] = true;
    return NULL;
}

static quern_error *go_inward(struct browser *browser, int key)
{
    (void)key;
    struct boxes *boxes = browser->boxes;
    bool was_open = boxes->is_open[boxes->cursor];
    boxes->is_open[boxes->cursor] = true;
    return was_open && has_children(boxes, boxes->cursor) ? boxes_go(browser, boxes->cursor + 1)
                                                          : NULL;
}

static quern_error *go_outward(struct browser *browser, int key)
{
    (void)key;
    struct boxes *boxes = browser->boxes;
    if (!boxes->is_open[boxes->cursor] || !has_children(boxes, boxes->cursor))
        return boxes_go(browser, boxes->parent[boxes->cursor]);
    boxes->is_open[boxes->cursor] = false;
    return NULL;
}

static quern_error *zoom(struct browser *browser, int key)
{
    struct boxes *boxes = browser->boxes;
    boxes->is_open[boxes->cursor] |= key != '0';
    return boxes_zoom(boxes, key == '0' ? 0 : boxes->cursor);
}

static const struct binding keys[] = {
    {{'n', 'N'},
     "n",
     "next match",
     "Go to the next match; N goes back",
     boxes_next_match,
     has_matches},
    {{PRESS_ENTER},
     "Enter",
     "open",
     "Open the hottest path below the row, or close it",
     open_or_close,
     has_boxes},
    {{PRESS_RIGHT, 'l'},
     "→ l",
     NULL,
     "Open the row, or go to its first child",
     go_inward,
     has_boxes},
    {{PRESS_LEFT, 'h'}, "← h", NULL, "Close the row, or go to its parent", go_outward, has_boxes},
    {{'0'}, "0", "zoom out", "Reset the zoom", zoom, is_zoomed},
    {{'z'}, "z", "zoom", "Show only the row's branch", zoom, has_boxes},
    {{'r'}, "r", "reverse", "Reverse the stacks", boxes_reverse},
    {{'/', 'f'}, "/", "search", "Search the stacks", start_search},
    {{0}},
};

const struct view tree_view = {
    .title = "Tree",
    .state_size = sizeof(struct tree_rows),
    .selects = true,
    .lack = lack_of_calls,
    .prepare = prepare,
    .forget = forget,
    .point = boxes_point,
    .draw = draw,
    .click = list_click,
    .search = VIEW_TREE,
    .keys = keys,
};
