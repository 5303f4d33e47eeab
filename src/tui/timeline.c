// The strip of time at full height, with a track for each thread and the range's hottest functions.
#include "base/utf8.h"
#include "model/threads.h"
#include "render/quantity.h"
#include "render/text/call_cells.h"
#include "tui/strip.h"
#include "tui/tables.h"

enum { MOST_FUNCTIONS = 40, NAME_ROOM = 50 };

struct timeline_page {
    struct diff functions;
    struct area chart; ///< On the last frame, with the threads.
};

static struct timeline_page *state_of(const struct browser *browser)
{
    return browser->states[VIEW_TIMELINE];
}

static void forget(void *argument)
{
    struct timeline_page *state = argument;
    diff_free(&state->functions);
    state->functions = (struct diff){0};
}

static quern_error *prepare(struct browser *browser)
{
    struct timeline_page *state = state_of(browser);
    const struct query *query = shown_query(browser);
    if (!state->functions.profiles[NEW])
        TRY(diff_make(&state->functions, &query->comparison, BY_FUNCTION, query->event,
                      MOST_FUNCTIONS));
    return strip_need_threads(browser);
}

static quern_error *point(struct browser *browser, struct pointed *pointed)
{
    const struct step *range = session_step(browser->session, STEP_TIME);
    struct numeral slice = duration_text(browser->strip->slicing.length),
                   end = duration_text(browser->session->whole->profile.stacks.timeline.end);
    pointed->name = SPAN("All the time");
    if (range)
        TRY(interval_text(range->time, &browser->frame, &pointed->name));
    pointed->counter = browser->strip->window.to ? SPAN("zoomed") : SPAN("");
    return arena_format(&browser->frame, &pointed->figures,
                        "A bar is %s%s. The recording lasts %s.", slice.text,
                        query_compares(shown_query(browser)) ? " of the new side" : "", end.text);
}

/// A line that is thick along the range, and times below it.
static void draw_axis(struct browser *browser, int y)
{
    enum { LABEL_ROOM = 14 };
    const struct strip *strip = browser->strip;
    const struct screen *screen = &browser->screen;
    int first, end, columns = (int)strip->slices.count * strip->scale;
    strip_range(browser, &first, &end);
    screen_fill(screen, (struct area){strip->left, y, columns, 1}, (struct look){COLOR_DIM}, "─");
    if (session_step(browser->session, STEP_TIME))
        screen_fill(
            screen,
            (struct area){strip->left + first * strip->scale, y, (end - first) * strip->scale, 1},
            (struct look){COLOR_BOLD}, "━");
    struct interval extent = {strip->slicing.origin,
                              slice_start(&strip->slicing, strip->slicing.last + 1)};
    int64_t step = round_step(extent.to - extent.from, MAX(columns / LABEL_ROOM, 1));
    for (int64_t tick = (extent.from + step - 1) / step; tick <= (extent.to - 1) / step; tick++) {
        struct numeral time = time_edge_text(tick * step);
        int x = strip->left + (int)slice_at(&strip->slicing, tick * step) * strip->scale;
        if (x + 1 + (int)strlen(time.text) > screen->width)
            break;
        screen_put(screen, x, y + 1, 1, (struct look){COLOR_DIM}, SPAN("▏"));
        screen_put(screen, x + 1, y + 1, screen->width, (struct look){COLOR_DIM},
                   span_of(time.text));
    }
}

static void draw_label(struct browser *browser, int y, struct span text)
{
    int room = browser->strip->left - 2;
    bool is_long = (int)utf8_width(text) > room;
    int used = screen_put(&browser->screen, 1, y, is_long ? room / 2 : room,
                          (struct look){COLOR_DIM}, text);
    if (!is_long)
        return;
    used += screen_put(&browser->screen, 1 + used, y, 1, (struct look){COLOR_DIM}, SPAN("…"));
    screen_put(&browser->screen, 1 + used, y, room - used, (struct look){COLOR_DIM},
               utf8_tail(text, (size_t)(room - used)));
}

/// Returns the rows that it took.
static int draw_threads(struct browser *browser, int y, int most)
{
    const struct slices *threads = &browser->strip->threads;
    int count = threads->tracks.count > 1 ? MIN((int)threads->tracks.count, most) : 0;
    int64_t largest = 1;
    for (int i = 0; i < count; i++)
        largest = MAX(largest, largest_of_track(threads, &threads->tracks.items[i]));
    for (int i = 0; i < count; i++) {
        struct span name = threads->tracks.items[i].thread, bare = bare_thread_name(name);
        draw_label(browser, y + i, bare.size ? bare : name);
        draw_track(browser, &threads->tracks.items[i], largest, y + i, 1);
    }
    size_t others = threads->tracks.count + threads->tracks_left_out - (size_t)count;
    if (!count || !others)
        return count;
    char text[64];
    snprintf(text, sizeof text, "and %zu more thread%s", others, plural(others));
    screen_put(&browser->screen, 1, y + count, browser->screen.width, (struct look){COLOR_DIM},
               span_of(text));
    return count + 1;
}

static quern_error *draw_functions(struct browser *browser, struct area area)
{
    const struct diff *functions = &state_of(browser)->functions;
    struct cost_style style = fitting_style(browser, area.width - NAME_ROOM, 1);
    style.full_bar = functions->largest[METRIC_SELF];
    SCOPED_TABLE(table);
    cost_columns(&table, &style, "Self");
    function_columns(&table, style.sides[BASE] ? "Largest changes" : "Hottest functions");
    for (size_t i = 0; i < MIN(functions->rows.count, MOST_FUNCTIONS) && (int)i + 1 < area.height;
         i++) {
        const struct diff_row *row = &functions->rows.items[i];
        struct shown_cost self = cost_of_row(row, METRIC_SELF, style.event);
        if (self.sides[BASE] == self.sides[NEW])
            break;
        cost_cells(&table, &style, self);
        function_cells(&table, &any_terminal, COLOR_PLAIN, diff_row_name(row));
    }
    return draw_table(browser, &table, area);
}

static quern_error *draw(struct browser *browser, struct stage stage)
{
    enum { AXIS_ROWS = 2 };
    const struct slices *slices = &browser->strip->slices;
    struct area area = stage.area;
    int height = MAX(area.height / 4, 1), y = area.y + 1;
    int64_t largest = largest_of_track(slices, slices->tracks.items);
    draw_label(
        browser, y,
        span_of(cost_text(&browser->session->filtered.profile, slices->event, largest).text));
    draw_track(browser, slices->tracks.items, largest, y, height);
    draw_axis(browser, y += height);
    y += AXIS_ROWS;
    y += draw_threads(browser, y, height);
    state_of(browser)->chart = (struct area){area.x, area.y, area.width, y - area.y};
    return draw_functions(browser,
                          (struct area){area.x, y + 1, area.width, area.y + area.height - y - 1});
}

static quern_error *click(struct browser *browser, struct press press)
{
    return area_holds(state_of(browser)->chart, press.x, press.y) ? strip_drag(browser, press)
                                                                  : NULL;
}

static bool has_range(const struct browser *browser)
{
    return session_step(browser->session, STEP_TIME);
}

static bool has_window(const struct browser *browser)
{
    return browser->strip->window.to;
}

static quern_error *zoom(struct browser *browser, int key)
{
    browser->strip->window =
        key == '0' ? (struct interval){0} : session_step(browser->session, STEP_TIME)->time;
    return NULL;
}

static quern_error *drop_range(struct browser *browser, int key)
{
    (void)key;
    session_drop_steps(browser->session, STEP_TIME);
    return zoom(browser, '0');
}

static quern_error *show_functions(struct browser *browser, int key)
{
    (void)key;
    return browser_switch(browser, VIEW_FUNCTIONS);
}

static const struct binding keys[] = {
    {{PRESS_LEFT, PRESS_RIGHT, 'h', 'l'},
     "←→",
     "range",
     "Choose a range and move it; h and l do so too",
     strip_move_range},
    {{PRESS_UP, PRESS_DOWN, 'k', 'j'},
     "↑↓",
     "start",
     "Move its start; k and j do so too",
     strip_move_range},
    {{PRESS_SHIFT_LEFT, PRESS_SHIFT_RIGHT, 'H', 'L'},
     "H L",
     "end",
     "Move its end; Shift with ← and → does so too",
     strip_move_range},
    {{PRESS_PAGE_UP, PRESS_PAGE_DOWN},
     "PgUp PgDn",
     NULL,
     "Move it by its own length",
     strip_move_range},
    {{PRESS_DELETE, 'a'},
     "a",
     "all",
     "Take all the time again; Delete does so too",
     drop_range,
     has_range},
    {{'0'}, "0", "zoom out", "Reset the zoom", zoom, has_window},
    {{'z'}, "z", "zoom", "Zoom to the range, to choose a finer one", zoom, has_range},
    {{PRESS_ENTER}, "Enter", "functions", "Go to the functions", show_functions},
    {{0}},
};

static const char *lack(const struct browser *browser)
{
    if (browser->session->whole->profile.stacks.timeline.axis != AXIS_TIME)
        return "Ranges of time need Massif's --time-unit=ms. 'quern timeline' lists the snapshots.";
    return session_has_time(browser->session) ? NULL
                                              : "The profile does not say when its costs arose.";
}

const struct view timeline_view = {
    .title = "Timeline",
    .state_size = sizeof(struct timeline_page),
    .lack = lack,
    .prepare = prepare,
    .forget = forget,
    .point = point,
    .draw = draw,
    .click = click,
    .search = VIEW_FUNCTIONS,
    .keys = keys,
};
