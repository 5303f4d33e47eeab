#include "tui/tables.h"

#include "base/utf8.h"
#include "render/quantity.h"

enum { MARGIN = 1 };

const struct terminal any_terminal = {.width = 1};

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

void draw_row(const struct screen *screen, const struct table *table,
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

quern_error *lay_out_table(struct table *table, struct area area)
{
    return table_lay_out(table, (size_t)MAX(area.width - 2 * MARGIN, 1));
}

quern_error *draw_table(struct browser *browser, struct table *table, struct area area)
{
    TRY(lay_out_table(table, area));
    size_t width = table->columns.count;
    for (int y = 0; y < area.height && y * width <= table->cells.count; y++)
        draw_row(&browser->screen, table, y ? table->cells.items + (y - 1) * width : NULL,
                 (struct area){area.x, area.y + y, area.width, 1}, false, NULL);
    return NULL;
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
