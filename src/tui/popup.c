#include "tui/popup.h"

#include "base/utf8.h"

enum { PADDING = 2, WIDEST = 110 };

void popup_open(struct popup *popup, const char *title)
{
    popup_close(popup);
    popup->is_open = true;
    popup->title = title;
}

quern_error *popup_add(struct popup *popup, struct popup_item item)
{
    TRY(arena_copy(&popup->arena, item.label.size ? item.label : SPAN(""), &item.label));
    TRY(arena_copy(&popup->arena, item.text.size ? item.text : SPAN(""), &item.text));
    return array_push(&popup->items, item);
}

void popup_close(struct popup *popup)
{
    array_free(&popup->items);
    arena_free(&popup->arena);
    *popup = (struct popup){0};
}

bool popup_is_menu(const struct popup *popup)
{
    return popup->items.count && popup->items.items[0].act;
}

/// Goes through all lines, draws those in sight if `draws`, and returns their number. In a menu
/// each item is one line.
static int put_lines(struct browser *browser, int indent, bool draws)
{
    const struct popup *popup = browser->popup;
    struct area inside = popup->inside;
    int line = 0;
    for (size_t i = 0; i < popup->items.count; i++) {
        const struct popup_item *item = &popup->items.items[i];
        struct span rest = item->text;
        struct look look = {item->is_heading ? COLOR_BOLD : COLOR_PLAIN,
                            item->act && i == popup->cursor};
        int left = item->is_heading ? 0 : indent;
        do {
            int y = inside.y + line++ - popup->top;
            bool is_first = rest.data == item->text.data;
            struct span text = item->act ? rest : take_line(&rest, inside.width - left);
            if (!draws || !area_holds(inside, inside.x, y))
                continue;
            screen_fill(&browser->screen, (struct area){inside.x - 1, y, inside.width + 2, 1}, look,
                        " ");
            screen_put(&browser->screen, inside.x, y, is_first ? indent : 0,
                       (struct look){COLOR_NAME, look.is_selected}, item->label);
            screen_put(&browser->screen, inside.x + left, y, inside.width - left, look, text);
        } while (rest.size && !item->act);
    }
    return line;
}

static void draw_border(const struct screen *screen, struct area box, const char *title,
                        bool has_more)
{
    struct look look = {COLOR_DIM};
    int right = box.x + box.width - 1, bottom = box.y + box.height - 1;
    screen_fill(screen, box, look, "│");
    screen_fill(screen, (struct area){box.x + 1, box.y, box.width - 2, box.height}, look, "─");
    screen_fill(screen, (struct area){box.x + 1, box.y + 1, box.width - 2, box.height - 2}, look,
                " ");
    screen_put(screen, box.x, box.y, 3, look, SPAN("╭─ "));
    screen_put(screen, right, box.y, 1, look, SPAN("╮"));
    screen_put(screen, box.x, bottom, 1, look, SPAN("╰"));
    screen_put(screen, right, bottom, 1, look, SPAN("╯"));
    int used = screen_put(screen, box.x + 3, box.y, box.width - 5, (struct look){COLOR_BOLD},
                          span_of(title));
    screen_put(screen, box.x + 3 + used, box.y, 1, look, SPAN(" "));
    if (has_more)
        screen_put(screen, box.x + 2, bottom, box.width - 3, look, SPAN(" ↓ more "));
}

void popup_draw(struct browser *browser)
{
    struct popup *popup = browser->popup;
    const struct screen *screen = &browser->screen;
    size_t labels = 0, texts = strlen(popup->title) + PADDING;
    for (size_t i = 0; i < popup->items.count; i++) {
        labels = MAX(labels, utf8_width(popup->items.items[i].label));
        texts = MAX(texts, utf8_width(popup->items.items[i].text));
    }
    struct area *inside = &popup->inside;
    inside->width = MAX(
        (int)MIN(labels + PADDING + texts, (size_t)MIN(screen->width - 2 * PADDING, WIDEST)), 2);
    int indent = labels ? (int)MIN(labels + PADDING, (size_t)inside->width * 2 / 3) : 0,
        lines = put_lines(browser, indent, false);
    // The tabs and the bottom line stay in sight.
    inside->height = MAX(MIN(lines, screen->height - 4), 1);
    inside->x = (screen->width - inside->width) / 2;
    inside->y = (screen->height - inside->height) / 2;
    if (popup_is_menu(popup))
        popup->top =
            MAX(MIN(popup->top, (int)popup->cursor), (int)popup->cursor + 1 - inside->height);
    popup->top = MAX(MIN(popup->top, lines - inside->height), 0);
    draw_border(screen,
                (struct area){inside->x - PADDING, inside->y - 1, inside->width + 2 * PADDING,
                              inside->height + 2},
                popup->title, popup->top + inside->height < lines);
    put_lines(browser, indent, true);
}

static quern_error *choose(struct browser *browser, size_t index)
{
    struct popup_item item = browser->popup->items.items[index];
    popup_close(browser->popup);
    return item.act(browser, item.argument);
}

quern_error *popup_press(struct browser *browser, struct press press)
{
    struct popup *popup = browser->popup;
    bool is_menu = popup_is_menu(popup);
    int64_t rows = rows_of_key(press.key, popup->inside.height, INT32_MAX / 2);
    for (size_t i = 0; i < popup->items.count; i++)
        if (popup->items.items[i].key && popup->items.items[i].key == press.key)
            return choose(browser, i);
    if (is_menu && press.key == PRESS_ENTER)
        return choose(browser, popup->cursor);
    if (is_menu && press.key == PRESS_BUTTON && area_holds(popup->inside, press.x, press.y))
        return choose(browser, (size_t)(popup->top + press.y - popup->inside.y));
    if (rows && is_menu)
        popup->cursor =
            (size_t)MAX(MIN((int64_t)popup->cursor + rows, (int64_t)popup->items.count - 1), 0);
    else if (rows)
        popup->top += (int)rows;
    else if (press.key != PRESS_BUTTON_UP)
        popup_close(popup);
    return NULL;
}
