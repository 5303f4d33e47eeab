// The functions, or their files, objects, lines or threads, in the order of any column.
#include <inttypes.h>

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/call_cells.h"
#include "render/text/heading.h"
#include "tui/list.h"

/// From this height on, the callers and the callees of the selected function stand below.
enum { PREVIEW_FROM_HEIGHT = 36, PREVIEW_FROM_WIDTH = 120, NAME_ROOM = 34 };

struct functions {
    struct diff diffs[BY_THREAD + 1]; ///< Each is made when it is first shown.
    enum metric sorts[BY_THREAD + 1];
    struct diff *diff;
    index_array shown; ///< The rows that the search leaves.
    size_t edition;    ///< Of that search.
    struct list list;
    struct cost_style styles[METRIC_COUNT];
    bool has_metric[METRIC_COUNT];
    size_t ends[METRIC_COUNT]; ///< For each metric, the first column after its own.
};

static struct functions *state_of(const struct browser *browser)
{
    return browser->states[VIEW_FUNCTIONS];
}

static const struct diff_row *row_of(const struct browser *browser, size_t row)
{
    const struct functions *state = state_of(browser);
    return &state->diff->rows.items[state->shown.items[row]];
}

static struct spot spot_of(const struct browser *browser, size_t index)
{
    const struct diff_row *row = row_of(browser, index);
    const struct breakdown_row *named = diff_row_name(row);
    enum breakdown_kind by = browser->place.by;
    uint32_t function = diff_row_function(&shown_query(browser)->comparison, row);
    return (struct spot){by == BY_FUNCTION ? 0
                                           : hash_bytes(by == BY_LINE ? named->file : named->name),
                         function, named->line, 1 + (int)by};
}

static void add_columns(struct browser *browser, struct table *table)
{
    struct functions *state = state_of(browser);
    enum breakdown_kind by = browser->place.by;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (state->has_metric[metric] && metric == METRIC_CALLS)
            calls_columns(table, &state->styles[metric]);
        else if (state->has_metric[metric])
            cost_columns(table, &state->styles[metric],
                         metric == METRIC_SELF ? "Self" : "Inclusive");
        state->ends[metric] = table->columns.count;
    }
    if (by == BY_LINE)
        table_column(table, ALIGN_NAME, "Line");
    char title[32];
    snprintf(title, sizeof title, "%s%s", state->sorts[by] == METRIC_COUNT ? "▾ " : "",
             breakdown_title(by == BY_LINE ? BY_FUNCTION : by));
    if (by == BY_FUNCTION)
        function_columns(table, title);
    else
        table_column(table, ALIGN_NAME, "%s", title);
}

static void add_cells(struct browser *browser, struct table *table, size_t index)
{
    const struct functions *state = state_of(browser);
    const struct diff_row *row = row_of(browser, index);
    const struct breakdown_row *named = diff_row_name(row);
    for (enum metric metric = 0; metric < METRIC_CALLS; metric++)
        if (state->has_metric[metric])
            cost_cells(table, &state->styles[metric], cost_of_row(row, metric, state->diff->event));
    int64_t calls[] = {diff_value(state->diff, row, BASE, METRIC_CALLS),
                       diff_value(state->diff, row, NEW, METRIC_CALLS)};
    if (state->has_metric[METRIC_CALLS])
        calls_cells(table, state->styles, named->inlined == INLINED_ALWAYS ? NULL : calls);
    struct span file = span_base_name(named->file);
    if (browser->place.by == BY_LINE)
        table_cell(table, COLOR_PLAIN, "%s%s%.0" PRIu32, file.size ? file.data : "???",
                   named->line ? ":" : "", named->line);
    if (browser->place.by == BY_FUNCTION)
        function_cells(table, &any_terminal, COLOR_PLAIN, named);
    else if (browser->place.by == BY_LINE)
        table_function(table, COLOR_PLAIN, SPAN(""), named->name);
    else
        table_span(table, COLOR_PLAIN, named->name);
}

static const struct list_source source = {add_columns, add_cells, spot_of};

static bool is_within(const struct place *place, const struct breakdown_row *row)
{
    return place->by != BY_FUNCTION || place->within_kind == BY_FUNCTION ||
           span_equals(place->within_kind == BY_FILE ? row->file : row->object, place->within);
}

static quern_error *narrow(struct browser *browser)
{
    struct functions *state = state_of(browser);
    const struct search *search = current_search(browser);
    state->shown.count = 0;
    state->edition = search->edition;
    for (uint32_t i = 0; i < state->diff->rows.count; i++) {
        const struct breakdown_row *named = diff_row_name(&state->diff->rows.items[i]);
        bool is_match = is_within(&browser->place, named);
        if (is_match)
            TRY(search_match_row(search, named, &is_match));
        if (is_match)
            TRY(array_push(&state->shown, i));
    }
    list_reset(&state->list, &source, state->shown.count);
    return NULL;
}

static quern_error *rank(struct browser *browser)
{
    struct functions *state = state_of(browser);
    const struct query *query = shown_query(browser);
    enum breakdown_kind by = browser->place.by;
    struct diff *diff = state->diff = &state->diffs[by];
    bool is_new = !diff->profiles[NEW];
    if (is_new)
        TRY(diff_pair(diff, &query->comparison, by));
    diff->event = query->event;
    state->has_metric[METRIC_SELF] = true;
    state->has_metric[METRIC_INCLUSIVE] = by != BY_LINE && by != BY_THREAD && browser->has_calls &&
                                          event_has_inclusive(&query->profile, query->event);
    state->has_metric[METRIC_CALLS] = diff_has_metric(diff, METRIC_CALLS);
    enum metric sort = browser->sort == METRIC_COUNT || state->has_metric[browser->sort]
                           ? browser->sort
                           : METRIC_SELF;
    if (is_new || sort != state->sorts[by])
        diff_sort(diff, sort, 0);
    state->sorts[by] = sort;
    return narrow(browser);
}

static void follow_place(struct browser *browser)
{
    struct list *list = &state_of(browser)->list;
    struct place *place = &browser->place;
    if (list_find_spot(browser, list) || place->spot.kind)
        return;
    list->cursor = 0;
    for (size_t row = 0; place->is_chosen && place->by == BY_FUNCTION && row < list->count; row++) {
        if (spot_of(browser, row).function == place->function) {
            list->cursor = row;
            break;
        }
    }
    if (!list->count)
        return;
    place->spot = spot_of(browser, list->cursor);
    if (place->function == NO_INDEX)
        place->function = place->spot.function;
}

static bool has_preview(const struct browser *browser)
{
    return browser->has_calls && browser->place.by == BY_FUNCTION &&
           browser->screen.height >= PREVIEW_FROM_HEIGHT &&
           browser->screen.width >= PREVIEW_FROM_WIDTH;
}

static quern_error *prepare(struct browser *browser)
{
    struct functions *state = state_of(browser);
    const struct search *search = current_search(browser);
    browser->list = &state->list;
    if (browser->has_moved) {
        TRY(rank(browser));
        follow_place(browser);
    } else if (state->edition != search->edition) {
        TRY(narrow(browser));
        if (search->text.count && state->list.count)
            list_go(browser, &state->list, 0);
        else
            follow_place(browser);
    }
    return has_preview(browser) && browser->has_drawn ? session_need_calls(browser->session) : NULL;
}

static void forget(void *argument)
{
    struct functions *state = argument;
    for (size_t i = 0; i < COUNT_OF(state->diffs); i++) {
        diff_free(&state->diffs[i]);
        state->diffs[i] = (struct diff){0};
    }
    array_free(&state->shown);
}

static quern_error *point(struct browser *browser, struct pointed *pointed)
{
    const struct functions *state = state_of(browser);
    if (!state->list.count)
        return NULL;
    const struct diff_row *row = row_of(browser, state->list.cursor);
    const struct query *query = shown_query(browser);
    struct cost_style style = cost_style_of(&query->comparison, query->event);
    point_at_row(pointed, spot_of(browser, state->list.cursor).function, diff_row_name(row));
    if (pointed->function == NO_INDEX) {
        pointed->can_filter = pointed->file.size || pointed->object.size;
        pointed->file = pointed->object = SPAN("");
    }
    TRY(row_phrase(&style, row, &browser->frame, &pointed->figures));
    return list_counter(browser, &state->list, &pointed->counter);
}

static void choose_styles(struct browser *browser)
{
    enum { CALLS_ROOM = 11, PLACES_ROOM = 50 };
    struct functions *state = state_of(browser);
    int width = browser->screen.width,
        calls = state->has_metric[METRIC_CALLS] * (1 + query_compares(shown_query(browser))),
        room = width - NAME_ROOM - calls * CALLS_ROOM -
               MAX(MIN((width - 100) * 2 / 3, PLACES_ROOM), 0);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        struct cost_style *style = &state->styles[metric];
        *style = fitting_style(browser, room, 1 + state->has_metric[METRIC_INCLUSIVE]);
        style->full_bar = state->diff->largest[metric];
        style->is_sorted = state->sorts[browser->place.by] == metric;
    }
}

static quern_error *draw(struct browser *browser, struct stage stage)
{
    struct functions *state = state_of(browser);
    if (!state->list.count) {
        draw_notice(browser, stage.area,
                    state->diff->rows.count ? SPAN("Nothing matches.")
                                            : SPAN("There are no costs to show."));
        return NULL;
    }
    choose_styles(browser);
    if (has_preview(browser)) {
        int height = stage.area.height / 4;
        stage.area.height -= height;
        if (browser->has_drawn)
            TRY(draw_neighbours(browser, browser->pointed.function,
                                (struct area){stage.area.x, stage.area.y + stage.area.height,
                                              stage.area.width, height}));
        stage.covered = MAX(stage.covered - height, 0);
    }
    return list_draw(browser, &state->list, stage);
}

static quern_error *open_row(struct browser *browser, int key)
{
    (void)key;
    const struct breakdown_row *row = diff_row_name(row_of(browser, browser->list->cursor));
    struct place place = place_in(browser, VIEW_FUNCTIONS, browser->place.function);
    switch (browser->place.by) {
    case BY_FUNCTION:
        return browser_open(browser, browser->pointed.function);
    case BY_LINE:
        return browser_switch(browser, VIEW_SOURCE);
    case BY_THREAD:
        TRY(session_keep_thread(browser->session, row->name));
        break;
    default:
        place.within_kind = place.by;
        TRY(arena_copy(&browser->session->arena, place.by == BY_FILE ? row->file : row->object,
                       &place.within));
    }
    place.by = BY_FUNCTION;
    return browser_go(browser, place);
}

static quern_error *sort_by(struct browser *browser, enum metric metric)
{
    browser->sort = metric;
    browser->has_moved = true;
    browser->place.spot = (struct spot){0};
    browser->place.is_chosen = false;
    return NULL;
}

static quern_error *sort_by_next(struct browser *browser, int key)
{
    (void)key;
    const struct functions *state = state_of(browser);
    enum metric metric = state->sorts[browser->place.by];
    do
        metric = (metric + 1) % (METRIC_COUNT + 1);
    while (metric < METRIC_COUNT && !state->has_metric[metric]);
    return sort_by(browser, metric);
}

static quern_error *group_by_next(struct browser *browser, int key)
{
    static const enum breakdown_kind next[] = {[BY_FUNCTION] = BY_FILE,
                                               [BY_FILE] = BY_OBJECT,
                                               [BY_OBJECT] = BY_LINE,
                                               [BY_LINE] = BY_THREAD,
                                               [BY_THREAD] = BY_FUNCTION};
    (void)key;
    struct place *place = &browser->place;
    *place = place_in(browser, VIEW_FUNCTIONS, place->function);
    place->within_kind = BY_FUNCTION;
    do
        place->by = next[place->by];
    while ((place->by == BY_LINE && view_lack(browser, VIEW_SOURCE)) ||
           (place->by == BY_THREAD && !browser->has_threads));
    browser->has_moved = true;
    return NULL;
}

static quern_error *click(struct browser *browser, struct press press)
{
    const struct functions *state = state_of(browser);
    size_t column = list_title_at(&state->list, press);
    if (column == MOST_COLUMNS)
        return list_click(browser, press);
    enum metric metric = 0;
    while (metric < METRIC_COUNT && column >= state->ends[metric])
        metric++;
    return sort_by(browser, metric);
}

static enum detail detail(const struct browser *browser)
{
    return browser->place.by == BY_LINE ? DETAIL_LINES : DETAIL_FUNCTIONS;
}

static const struct binding keys[] = {
    {{PRESS_ENTER, PRESS_RIGHT, 'l'},
     "Enter",
     "open",
     "Open the row; → and l do so too",
     open_row,
     has_rows},
    {{PRESS_LEFT, 'h'}, .act = browser_back, .applies = has_history},
    {{'/'}, "/", "search", "Narrow the list as you type", start_search},
    {{'s'}, "s", "sort", "Sort by the next column", sort_by_next},
    {{'g'}, "g", "group", "Group by file, object, line or thread", group_by_next},
    {{0}},
};

const struct view functions_view = {
    .title = "Functions",
    .state_size = sizeof(struct functions),
    .selects = true,
    .detail = detail,
    .prepare = prepare,
    .forget = forget,
    .point = point,
    .draw = draw,
    .click = click,
    .search = VIEW_FUNCTIONS,
    .keys = keys,
};
