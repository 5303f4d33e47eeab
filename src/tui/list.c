#include "tui/list.h"

#include "render/quantity.h"

static bool is_selectable(const struct browser *browser, const struct list *list, size_t row)
{
    return list->source->spot(browser, row).kind;
}

void list_reset(struct list *list, const struct list_source *source, size_t count)
{
    list->source = source;
    list->count = count;
    list->cursor = MIN(list->cursor, count ? count - 1 : 0);
    list->titles = 0;
}

bool list_find_spot(struct browser *browser, struct list *list)
{
    struct spot wanted = browser->place.spot;
    list->is_placed = false;
    for (size_t row = 0; wanted.kind && row < list->count; row++) {
        struct spot spot = list->source->spot(browser, row);
        if (spot.kind == wanted.kind && spot.function == wanted.function &&
            spot.key == wanted.key && spot.line == wanted.line) {
            list->cursor = row;
            return true;
        }
    }
    return false;
}

void list_go(struct browser *browser, struct list *list, size_t row)
{
    list->cursor = row;
    browser->place.spot = list->source->spot(browser, row);
    if (current_view(browser)->selects)
        browser_choose(browser, browser->place.spot.function);
}

void list_jump(struct browser *browser, struct list *list, size_t row)
{
    if (!list->is_placed || row <= list->top || row + 1 >= list->top + list->rows.height) {
        browser->place.rows_above = -1;
        list->is_placed = false;
    }
    list_go(browser, list, row);
}

static quern_error *move_to(struct browser *browser, size_t row)
{
    const struct list_source *source = browser->list->source;
    list_go(browser, browser->list, row);
    return source->on_move ? source->on_move(browser, row) : NULL;
}

bool has_rows(const struct browser *browser)
{
    return browser->list && browser->list->count;
}

quern_error *list_move(struct browser *browser, int key)
{
    struct list *list = browser->list;
    int64_t rows = rows_of_key(key, list->rows.height, (int64_t)list->count),
            last = (int64_t)list->count - 1, step = rows < 0 ? -1 : 1,
            wanted = MAX(MIN((int64_t)list->cursor + rows, last), 0), row = wanted;
    if (rows != step)
        list->top = (size_t)MAX(MIN((int64_t)list->top + rows, last), 0);
    while (row >= 0 && row <= last && !is_selectable(browser, list, (size_t)row))
        row += step;
    if (row < 0 || row > last)
        for (row = wanted;
             row != (int64_t)list->cursor && !is_selectable(browser, list, (size_t)row);)
            row -= step;
    return move_to(browser, (size_t)row);
}

/// The row that is drawn so far below the titles.
static size_t row_at(const struct browser *browser, const struct list *list, int offset)
{
    size_t row = list->top + offset,
           pinned = list->source->pinned ? list->source->pinned(browser, list->top) : SIZE_MAX;
    bool is_covered =
        pinned != SIZE_MAX && row != list->cursor &&
        ((!offset && pinned < row) || (offset == list->rows.height - 1 && pinned > row));
    return is_covered ? pinned : row;
}

quern_error *list_click(struct browser *browser, struct press press)
{
    struct list *list = browser->list;
    if (!list || press.key != PRESS_BUTTON || !area_holds(list->rows, press.x, press.y))
        return NULL;
    size_t row = row_at(browser, list, press.y - list->rows.y);
    if (row == list->cursor)
        return browser_press(browser, (struct press){PRESS_ENTER});
    return row < list->count && is_selectable(browser, list, row) ? move_to(browser, row) : NULL;
}

size_t list_title_at(const struct list *list, struct press press)
{
    size_t column = press.key == PRESS_BUTTON && press.y == list->rows.y - 1 ? 0 : MOST_COLUMNS;
    while (column < MOST_COLUMNS && press.x >= list->edges[column])
        column++;
    return column;
}

static void scroll_to_cursor(struct browser *browser, struct list *list, int clear_rows)
{
    int64_t cursor = (int64_t)list->cursor, top = (int64_t)list->top,
            margin = clear_rows > 4 ? 1 : 0;
    if (!list->is_placed)
        top = cursor -
              (browser->place.rows_above < 0 ? (clear_rows - 1) / 2 : browser->place.rows_above);
    top = MAX(top, cursor + margin + 1 - clear_rows);
    top = MIN(top, MIN(cursor - margin, (int64_t)list->count - clear_rows));
    list->top = (size_t)MAX(top, 0);
    list->is_placed = true;
    browser->place.rows_above = (int)(list->cursor - list->top);
}

static void recall_widths(struct list *list, struct table *table)
{
    uint64_t titles = 1;
    for (size_t i = 0; i < table->columns.count; i++)
        titles = titles * 31 + hash_bytes(table->columns.items[i].title);
    if (titles != list->titles)
        memset(list->widths, 0, sizeof list->widths);
    list->titles = titles;
    for (size_t i = 0; i < table->columns.count; i++) {
        struct table_column *column = &table->columns.items[i];
        column->width = MAX(column->width, list->widths[i]);
        column->is_used |= list->widths[i] > 0;
    }
}

quern_error *list_draw(struct browser *browser, struct list *list, struct stage stage)
{
    struct area area = stage.area;
    list->rows =
        (struct area){area.x, area.y + 1, area.width, MAX(area.height - stage.covered - 1, 1)};
    scroll_to_cursor(browser, list, list->rows.height);
    int shown = (int)MIN(list->count - list->top, (size_t)list->rows.height);
    SCOPED_TABLE(table);
    list->source->columns(browser, &table);
    recall_widths(list, &table);
    for (int offset = 0; offset < shown; offset++) {
        size_t before = table.cells.count;
        list->source->cells(browser, &table, row_at(browser, list, offset));
        table_skip(&table, before + table.columns.count -
                               MIN(table.cells.count, before + table.columns.count));
    }
    TRY(lay_out_table(&table, area));
    for (size_t i = 0; i < table.columns.count; i++)
        if (table.columns.items[i].is_used)
            list->widths[i] = table.columns.items[i].wanted_width;
    memset(list->edges, 0, sizeof list->edges);
    draw_row(&browser->screen, &table, NULL, (struct area){area.x, area.y, area.width, 1}, false,
             list->edges);
    for (int offset = 0; offset < shown; offset++)
        draw_row(&browser->screen, &table, table.cells.items + offset * table.columns.count,
                 (struct area){area.x, list->rows.y + offset, area.width, 1},
                 list->top + offset == list->cursor, NULL);
    return NULL;
}

quern_error *list_counter(struct browser *browser, const struct list *list, struct span *text)
{
    return arena_format(&browser->frame, text, "%s of %s",
                        count_text((int64_t)list->cursor + 1).text,
                        count_text((int64_t)list->count).text);
}
