// What stands around every view: the tabs above; and below, what is under the cursor, and the keys.
#include <inttypes.h>

#include "base/utf8.h"
#include "tui/popup.h"
#include "tui/strip.h"

enum { LEAST_WIDTH = 30, LEAST_HEIGHT = 10, STRIP_FROM_HEIGHT = 18, SPACE_FROM_HEIGHT = 30 };
/// A rule, the name and the figures.
enum { DETAIL_ROWS = 3 };

/// In a narrow window only the current tab has its title.
static int tab_width(const struct browser *browser, enum view_id view)
{
    int all = 0;
    for (enum view_id other = 0; other < VIEW_COUNT; other++)
        all += (int)(strlen(views[other]->title) + strlen(" 1  "));
    bool has_title = all <= browser->screen.width || view == browser->place.view;
    return (int)(has_title ? strlen(views[view]->title) + strlen(" 1  ") : strlen(" 1 "));
}

enum view_id tab_at(const struct browser *browser, int x)
{
    enum view_id view = 0;
    while (view < VIEW_COUNT && (x -= tab_width(browser, view)) >= 0)
        view++;
    return view;
}

static void draw_tabs(const struct browser *browser)
{
    int x = 0;
    for (enum view_id view = 0; view < VIEW_COUNT; view++) {
        bool is_current = view == browser->place.view;
        char text[32];
        snprintf(text, sizeof text, " %d %s ", view + 1, views[view]->title);
        x += screen_put(&browser->screen, x, 0, tab_width(browser, view),
                        (struct look){is_current                 ? COLOR_BOLD
                                      : view_lack(browser, view) ? COLOR_DIM
                                                                 : COLOR_PLAIN,
                                      is_current},
                        span_of(text));
    }
}

static int lines_of(struct span text, int width, int most)
{
    int count = 1;
    for (take_line(&text, width); text.size && count < most; count++)
        take_line(&text, width);
    return count;
}

/// The rows that the name and the figures need. The name may take a third of the screen.
static int detail_rows(const struct browser *browser, int *name_rows)
{
    const struct screen *screen = &browser->screen;
    *name_rows = lines_of(browser->pointed.name, screen->width - 2, screen->height / 3 - 1);
    return 1 + *name_rows + lines_of(browser->pointed.figures, screen->width - 2, 2);
}

/// The file and the object, whole or by their last parts, right-aligned after column `x`. Sets
/// `*is_drawn` if they fit.
static quern_error *draw_place(struct browser *browser, int x, int y, bool *is_drawn)
{
    const struct pointed *pointed = &browser->pointed;
    int room = browser->screen.width - 1 - x - COLUMN_GAP;
    for (int is_short = 0; is_short < 2 && !*is_drawn; is_short++) {
        struct span file = is_short ? span_base_name(pointed->file) : pointed->file,
                    object = is_short ? span_base_name(pointed->object) : pointed->object, text;
        TRY(arena_format(&browser->frame, &text, "%s%s%.0" PRIu32 "%s%s", file.data,
                         pointed->line ? ":" : "", pointed->line,
                         file.size && object.size ? " in " : "", object.data));
        int width = (int)utf8_width(text);
        *is_drawn = width <= room;
        if (*is_drawn)
            screen_put(&browser->screen, browser->screen.width - 1 - width, y, width,
                       (struct look){COLOR_DIM}, text);
    }
    return NULL;
}

static void draw_rule(struct browser *browser, int y, bool is_name_cut)
{
    const struct screen *screen = &browser->screen;
    struct span figures = browser->pointed.figures, counter = browser->pointed.counter;
    struct look look = {COLOR_DIM};
    screen_fill(screen, (struct area){0, y, screen->width, 1}, look, "─");
    screen_put(screen, 1, y, screen->width, look,
               is_name_cut                       ? SPAN(" w shows the whole name ")
               : span_find(figures, '~')         ? SPAN(" ~ marks an estimate ")
               : span_search(figures, SPAN("≤")) ? SPAN(" ≤ marks an upper bound ")
               : span_search(figures, SPAN("≥")) ? SPAN(" ≥ marks a lower bound ")
                                                 : SPAN(""));
    int width = (int)utf8_width(counter), x = screen->width - 2 - width;
    if (!width || x < 1)
        return;
    screen_fill(screen, (struct area){x - 1, y, width + 2, 1}, look, " ");
    screen_put(screen, x, y, width, look, counter);
}

static quern_error *draw_details(struct browser *browser, int y, int rows, int name_rows)
{
    const struct screen *screen = &browser->screen;
    struct span name = browser->pointed.name, figures = browser->pointed.figures;
    int width = screen->width - 2;
    bool has_place = false;
    screen_fill(screen, (struct area){0, y, screen->width, rows}, (struct look){0}, " ");
    for (int row = 1; row < rows; row++) {
        bool is_name = row <= name_rows;
        int used =
            screen_put(screen, 1, y + row, width, (struct look){is_name ? COLOR_BOLD : COLOR_PLAIN},
                       take_line(is_name ? &name : &figures, width));
        if (row >= name_rows)
            TRY(draw_place(browser, 1 + used, y + row, &has_place));
    }
    draw_rule(browser, y, name.size);
    return NULL;
}

/// Returns the column after it. It draws nothing that would pass `end`.
static int put_hint(const struct screen *screen, int x, int end, const char *keys, const char *hint)
{
    int y = screen->height - 1, width = (int)(utf8_width(span_of(keys)) + 1 + strlen(hint));
    if (x + width > end)
        return x;
    int used = screen_put(screen, x, y, width, (struct look){COLOR_BOLD}, span_of(keys));
    screen_put(screen, x + used + 1, y, width, (struct look){COLOR_DIM}, span_of(hint));
    return x + width + COLUMN_GAP;
}

static void draw_keys(const struct browser *browser)
{
    const struct screen *screen = &browser->screen;
    const struct binding *const tables[] = {current_view(browser)->keys, filter_keys, general_keys};
    int end = screen->width - (int)strlen("? help  q quit "), x = 1;
    for (size_t i = browser->failure != NULL; i < COUNT_OF(tables); i++)
        for (const struct binding *binding = tables[i]; binding->act; binding++)
            if (binding->hint && find_binding(browser, tables[i], binding->keys[0]) == binding)
                x = put_hint(screen, x, end - COLUMN_GAP, binding->shown, binding->hint);
    put_hint(screen, put_hint(screen, end, screen->width, "?", "help"), screen->width, "q", "quit");
}

static void draw_bottom_line(struct browser *browser)
{
    const struct screen *screen = &browser->screen;
    int y = screen->height - 1, end = screen->width - 1;
    if (browser->popup->is_open) {
        bool is_menu = popup_is_menu(browser->popup);
        int x = put_hint(screen, 1, end, "↑↓", is_menu ? "move" : "scroll");
        put_hint(screen, is_menu ? put_hint(screen, x, end, "Enter", "choose") : x, end, "Esc",
                 "close");
    } else if (browser->is_typing) {
        struct span text = utf8_tail(bytes_span(&current_search(browser)->text), (size_t)end - 3);
        int x = 1 + screen_put(screen, 1, y, 1, (struct look){COLOR_BOLD}, SPAN("/"));
        x += screen_put(screen, x, y, end - x, (struct look){0}, text);
        int hints = MAX(x + COLUMN_GAP, end - (int)strlen("Enter done  Esc cancel"));
        put_hint(screen, put_hint(screen, hints, end, "Enter", "done"), end, "Esc", "cancel");
        screen_place_caret(x, y);
    } else if (browser->message.count) {
        screen_put(screen, 1, y, end - 1, (struct look){COLOR_NAME}, bytes_span(&browser->message));
    } else {
        draw_keys(browser);
    }
}

static quern_error *draw_parts(struct browser *browser)
{
    const struct screen *screen = &browser->screen;
    int name_rows, rows = detail_rows(browser, &name_rows);
    struct stage stage = {{0, 1, screen->width, screen->height - 2 - DETAIL_ROWS},
                          rows - DETAIL_ROWS};
    draw_tabs(browser);
    TRY(draw_status(browser, &stage.area));
    browser->strip->row = 0;
    if (session_has_time(browser->session) && browser->place.view != VIEW_TIMELINE &&
        screen->height >= STRIP_FROM_HEIGHT) {
        draw_strip(browser, stage.area.y++);
        stage.area.height--;
    }
    if (browser->place.view != VIEW_TIMELINE && screen->height >= SPACE_FROM_HEIGHT) {
        stage.area.y++;
        stage.area.height--;
    }
    if (browser->failure)
        draw_notice(browser, stage.area, span_of(browser->failure->message));
    else
        TRY(current_view(browser)->draw(browser, stage));
    TRY(draw_details(browser, screen->height - 1 - rows, rows, name_rows));
    if (browser->popup->is_open)
        popup_draw(browser);
    screen_fill(screen, (struct area){0, screen->height - 1, screen->width, 1}, (struct look){0},
                " ");
    draw_bottom_line(browser);
    return NULL;
}

quern_error *draw_frame(struct browser *browser)
{
    const struct screen *screen = &browser->screen;
    screen_begin();
    if (screen->width < LEAST_WIDTH || screen->height < LEAST_HEIGHT)
        draw_notice(browser, (struct area){0, -1, screen->width, screen->height + 1},
                    SPAN("The window is too small. q quits."));
    else
        TRY(draw_parts(browser));
    screen_show();
    return NULL;
}
