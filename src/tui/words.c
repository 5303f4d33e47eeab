// Sentences and names on the screen.
#include "base/utf8.h"
#include "symbols/name_labels.h"
#include "tui/browser.h"

struct span take_line(struct span *rest, int width)
{
    struct span line = utf8_head(*rest, (size_t)MAX(width, 2));
    const char *blank =
        line.size < rest->size ? span_find_last(span_first(*rest, line.size + 1), ' ') : NULL;
    if (blank && blank > line.data + line.size * 2 / 3)
        line = span_between(line.data, blank);
    *rest = span_trim_start(span_from(*rest, line.size));
    return line;
}

void draw_notice(struct browser *browser, struct area area, struct span text)
{
    for (int y = 1; y < area.height && text.size; y++)
        screen_put(&browser->screen, area.x + 1, area.y + y, area.width - 2, (struct look){0},
                   take_line(&text, area.width - 2));
}

quern_error *draw_absence(struct browser *browser, struct area area)
{
    const quern_profile *profile = &shown_query(browser)->profile;
    struct span text = SPAN("No function is selected.");
    if (browser->place.function < profile->functions.count)
        TRY(arena_format(&browser->frame, &text, "Nothing of %.*s is left to show here.",
                         SPAN_ARGS(function_name(profile, browser->place.function))));
    draw_notice(browser, area, text);
    return NULL;
}

void draw_remark(struct browser *browser, struct area *area, struct span text)
{
    enum { MOST_ROWS = 2, LEAST_LEFT = 6 };
    for (int row = 0; row < MOST_ROWS && text.size && area->height > LEAST_LEFT;
         row++, area->height--)
        screen_put(&browser->screen, area->x + 1, area->y++, area->width - 2,
                   (struct look){COLOR_NAME}, take_line(&text, area->width - 2));
}

quern_error *draw_function_heading(struct browser *browser, struct area *area)
{
    enum { NARROWEST_NAME = 20, COMFORTABLE_NAME = 40 };
    const struct query *query = shown_query(browser);
    struct diff_row row = compared_function(&browser->session->calls, browser->place.function);
    struct cost_style style = cost_style_of(&query->comparison, query->event);
    struct span figures;
    int width = area->width - 2;
    TRY(row_phrase(&style, &row, &browser->frame, &figures));
    style.omits_costs = (int)utf8_width(figures) + COMFORTABLE_NAME > width;
    TRY(row_phrase(&style, &row, &browser->frame, &figures));
    struct name_label label = {
        diff_row_name(&row)->name,
        (size_t)MAX(width - (int)utf8_width(figures) - COLUMN_GAP, NARROWEST_NAME)};
    TRY(name_labels_fit(&label, 1, &browser->frame));
    int x = COLUMN_GAP + screen_put(&browser->screen, area->x + 1, area->y, width,
                                    (struct look){COLOR_BOLD}, label.text);
    screen_put(&browser->screen, area->x + 1 + x, area->y++, width - x, (struct look){COLOR_DIM},
               take_line(&figures, width - x));
    area->height--;
    return NULL;
}
