#include "tui/list.h"

#include "base/utf8.h"
#include "render/quantity.h"

enum { MARGIN = 1 };

const struct terminal any_terminal = {.width = 1};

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

static void draw_cell(const struct screen *screen, const struct table_column *column, int x, int y,
                      struct look look, struct span text)
{
    int width = (int)column->width, wanted = (int)MIN(utf8_width(text), INT32_MAX);
    if (wanted <= width) {
        int padding = column->alignment == ALIGN_RIGHT ? width - wanted : 0;
        screen_put(screen, x + padding, y, width - padding, look, text);
        return;
    }
    int used = screen_put(
        screen, x, y, column->alignment == ALIGN_CODE ? width - 1 : (width - 1) / 2, look, text);
    used += screen_put(screen, x + used, y, 1, look, SPAN("…"));
    screen_put(screen, x + used, y, width - used, look,
               utf8_tail(text, (size_t)MAX(width - used, 0)));
}

/// Draws the titles if `cells` is NULL. `edges` may be NULL.
static void draw_row(const struct screen *screen, const struct table *table,
                     const struct table_cell *cells, struct area line, bool is_selected, int *edges)
{
    int x = line.x + MARGIN;
    if (is_selected)
        screen_fill(screen, line, (struct look){.is_selected = true}, " ");
    for (size_t i = 0; i < table->columns.count; i++) {
        struct table_column column = table->columns.items[i];
        column.width = MIN(column.width, (size_t)MAX(line.x + line.width - x, 0));
        struct table_cell cell = cells ? cells[i] : (struct table_cell){column.title, COLOR_BOLD};
        if (column.is_used && column.width) {
            draw_cell(screen, &column, x, line.y, (struct look){cell.color, is_selected},
                      cell.text);
            x += (int)column.width + COLUMN_GAP;
        }
        if (edges)
            edges[i] = x - COLUMN_GAP / 2;
    }
}

static quern_error *lay_out(struct table *table, struct area area)
{
    return table_lay_out(table, (size_t)MAX(area.width - 2 * MARGIN, 1));
}

quern_error *draw_table(struct browser *browser, struct table *table, struct area area)
{
    TRY(lay_out(table, area));
    size_t width = table->columns.count;
    for (int y = 0; y < area.height && y * width <= table->cells.count; y++)
        draw_row(&browser->screen, table, y ? table->cells.items + (y - 1) * width : NULL,
                 (struct area){area.x, area.y + y, area.width, 1}, false, NULL);
    return NULL;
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
    TRY(lay_out(&table, area));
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

struct cost_style fitting_style(const struct browser *browser, int room, int costs)
{
    enum { SHARE = 9, SHORT_BAR = 4, LONG_BAR = LONGEST_COST_BAR };
    const struct query *query = shown_query(browser);
    struct cost_style style = cost_style_of(&query->comparison, query->event);
    struct numeral total =
        cost_text(&query->profile, query->event, query->profile.totals.items[query->event]);
    bool compares = query_compares(query);
    int each = room / costs, number = MAX((int)strlen(total.text), 6) + COLUMN_GAP,
        numbers = compares ? 2 * number + 1 : number, bar = SHORT_BAR + COLUMN_GAP;
    bool has_room = each >= numbers + SHARE + bar;
    style.omits_shares = browser->shows_costs;
    style.omits_costs = !browser->shows_costs && !has_room;
    style.omits_base = each < numbers + number + SHARE + bar + COLUMN_GAP;
    each -= (style.omits_costs ? compares * SHARE
                               : numbers + (compares && !style.omits_base) * number) +
            (style.omits_shares ? 0 : SHARE);
    style.bar_width = each >= LONG_BAR + COLUMN_GAP ? LONG_BAR : each >= bar ? SHORT_BAR : 0;
    return style;
}
