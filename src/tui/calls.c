// A function between its callers and its callees. The hottest of each stand next to it.
#include "model/events.h"
#include "render/quantity.h"
#include "render/text/call_cells.h"
#include "tui/list.h"

enum role { ROLE_BLANK, ROLE_CALLER, ROLE_ITSELF, ROLE_CALLEE, ROLE_SELF };
enum { NAME_ROOM = 60, PER_CALL_FROM_WIDTH = 100 };

struct call_row {
    enum role role;
    struct neighbour neighbour;
};

struct calls {
    ARRAY(struct call_row) rows;
    size_t middle, counts[2]; ///< The function's own row; its neighbours by enum direction.
    struct list list;
    struct cost_style style;
};

static struct calls *state_of(const struct browser *browser)
{
    return browser->states[VIEW_CALLS];
}

static struct spot spot_of(const struct browser *browser, size_t index)
{
    const struct call_row *row = &state_of(browser)->rows.items[index];
    return (struct spot){.function = row->neighbour.function,
                         .kind = row->role == ROLE_SELF ? ROLE_BLANK : (int)row->role};
}

static size_t pinned(const struct browser *browser, size_t top)
{
    (void)top;
    return state_of(browser)->middle;
}

static bool shows_per_call(const struct browser *browser)
{
    return browser->screen.width >= PER_CALL_FROM_WIDTH && !query_compares(shown_query(browser));
}

static void add_columns(struct browser *browser, struct table *table)
{
    table_column(table, ALIGN_LEFT, "%s", "");
    call_columns(table, &state_of(browser)->style, shows_per_call(browser));
    function_columns(table, "Function");
}

static void add_cells(struct browser *browser, struct table *table, size_t index)
{
    static const char *const roles[] = {"", "Caller", "Inclusive", "Callee", "Self"};
    const struct calls *state = state_of(browser);
    const struct call_row *row = &state->rows.items[index];
    struct diff_row itself = compared_function(&browser->session->calls, browser->place.function);
    bool is_itself = row->role == ROLE_ITSELF;
    table_span(table, is_itself ? COLOR_BOLD : COLOR_DIM, span_of(roles[row->role]));
    if (row->role == ROLE_SELF) {
        cost_cells(table, &state->style, cost_of_row(&itself, METRIC_SELF, state->style.event));
    } else if (row->role != ROLE_BLANK) {
        call_cells(table, &state->style, shows_per_call(browser), &row->neighbour);
        function_cells(table, &any_terminal, is_itself ? COLOR_BOLD : COLOR_PLAIN,
                       row->neighbour.row);
    }
}

static const struct list_source source = {add_columns, add_cells, spot_of, pinned};

static quern_error *add_neighbours(struct browser *browser, enum direction direction)
{
    struct calls *state = state_of(browser);
    SCOPED(array_free) neighbour_list list = {0};
    TRY(compared_neighbours(&browser->session->calls, browser->place.function, direction,
                            shown_query(browser)->event, &list));
    state->counts[direction] = list.count;
    if (list.count && direction == TO_CALLEES)
        TRY(array_push(&state->rows, (struct call_row){ROLE_BLANK}));
    for (size_t i = 0; i < list.count; i++)
        TRY(array_push(&state->rows,
                       direction == TO_CALLERS
                           ? (struct call_row){ROLE_CALLER, list.items[list.count - 1 - i]}
                           : (struct call_row){ROLE_CALLEE, list.items[i]}));
    return list.count && direction == TO_CALLERS
               ? array_push(&state->rows, (struct call_row){ROLE_BLANK})
               : NULL;
}

/// After a step to a neighbour, the cursor is ready for the next one in that direction.
static size_t first_cursor(const struct calls *state, struct spot step)
{
    if (step.function == NO_INDEX && step.kind == ROLE_CALLER && state->counts[TO_CALLERS])
        return state->counts[TO_CALLERS] - 1;
    if (step.function == NO_INDEX && step.kind == ROLE_CALLEE && state->counts[TO_CALLEES])
        return state->rows.count - state->counts[TO_CALLEES];
    return state->middle;
}

static quern_error *prepare(struct browser *browser)
{
    struct calls *state = state_of(browser);
    browser->list = &state->list;
    if (!browser->has_moved)
        return NULL;
    TRY(session_need_calls(browser->session));
    uint32_t function = browser->place.function;
    struct diff_row itself = compared_function(&browser->session->calls, function);
    state->rows.count = 0;
    if (diff_row_name(&itself)) {
        TRY(add_neighbours(browser, TO_CALLERS));
        state->middle = state->rows.count;
        TRY(array_push(&state->rows,
                       (struct call_row){ROLE_ITSELF, function_as_neighbour(&itself, function)}));
        TRY(array_push(&state->rows, (struct call_row){ROLE_SELF}));
        TRY(add_neighbours(browser, TO_CALLEES));
    }
    list_reset(&state->list, &source, state->rows.count);
    if (state->rows.count && !list_find_spot(browser, &state->list))
        list_jump(browser, &state->list, first_cursor(state, browser->place.spot));
    return NULL;
}

static void forget(void *state)
{
    array_free(&((struct calls *)state)->rows);
}

static quern_error *describe_call(struct browser *browser, const struct call_row *row,
                                  struct span *text)
{
    const struct query *query = shown_query(browser);
    struct cost_style style = cost_style_of(&query->comparison, query->event);
    int64_t calls = row->neighbour.calls[NEW];
    TRY(cost_phrase(&style, cost_of_neighbour(&row->neighbour, query->event), &browser->frame,
                    text));
    TRY(arena_format(&browser->frame, text, "as a %s: %s",
                     row->role == ROLE_CALLER ? "caller" : "callee",
                     event_has_inclusive(&query->profile, query->event) ? text->data : "no cost"));
    return counts_calls(&style) ? arena_format(&browser->frame, text, "%s in %s call%s", text->data,
                                               count_text(calls).text, plural((size_t)calls))
                                : NULL;
}

static quern_error *point(struct browser *browser, struct pointed *pointed)
{
    const struct calls *state = state_of(browser);
    if (!state->rows.count)
        return NULL;
    const struct call_row *row = &state->rows.items[state->list.cursor];
    TRY(point_at_function(browser, row->neighbour.function, pointed));
    if (row->role != ROLE_ITSELF)
        TRY(describe_call(browser, row, &pointed->figures));
    size_t callers = state->counts[TO_CALLERS], callees = state->counts[TO_CALLEES];
    return arena_format(&browser->frame, &pointed->counter, "%s caller%s, %s callee%s",
                        count_text((int64_t)callers).text, plural(callers),
                        count_text((int64_t)callees).text, plural(callees));
}

/// A full bar is the function's own inclusive cost, or in a comparison the total.
static struct cost_style style_for(const struct browser *browser, uint32_t function, int room)
{
    struct cost_style style = fitting_style(browser, room, 1);
    const struct breakdown_row *row =
        compared_function(&browser->session->calls, function).sides[NEW];
    style.full_bar = row && !style.sides[BASE] ? magnitude(row->inclusive[style.event]) : 0;
    return style;
}

static quern_error *draw(struct browser *browser, struct stage stage)
{
    struct calls *state = state_of(browser);
    if (!state->rows.count)
        return draw_absence(browser, stage.area);
    state->style = style_for(browser, browser->place.function, stage.area.width - NAME_ROOM);
    return list_draw(browser, &state->list, stage);
}

quern_error *draw_neighbours(struct browser *browser, uint32_t function, struct area area)
{
    struct area half = {area.x, area.y + 1, area.width / 2, area.height - 1};
    struct cost_style style = style_for(browser, function, half.width - NAME_ROOM);
    screen_fill(&browser->screen, (struct area){area.x, area.y, area.width, 1},
                (struct look){COLOR_DIM}, "─");
    for (enum direction direction = TO_CALLERS; direction <= TO_CALLEES; direction++) {
        SCOPED(array_free) neighbour_list list = {0};
        SCOPED_TABLE(table);
        TRY(compared_neighbours(&browser->session->calls, function, direction, style.event, &list));
        call_columns(&table, &style, false);
        table_column(&table, ALIGN_NAME, "%s %s%s", count_text((int64_t)list.count).text,
                     direction == TO_CALLERS ? "caller" : "callee", plural(list.count));
        table_widen_last(&table, 1);
        for (size_t i = 0; i < MIN(list.count, (size_t)half.height); i++) {
            call_cells(&table, &style, false, &list.items[i]);
            table_function(&table, COLOR_PLAIN, SPAN(""), list.items[i].row->name);
        }
        TRY(draw_table(browser, &table, half));
        half.x += half.width;
    }
    return NULL;
}

static quern_error *walk(struct browser *browser, int key)
{
    (void)key;
    const struct call_row *row = &state_of(browser)->rows.items[browser->list->cursor];
    if (row->role == ROLE_ITSELF)
        return browser_switch(browser, VIEW_SOURCE);
    struct place place = place_in(browser, VIEW_CALLS, row->neighbour.function);
    place.spot = (struct spot){.function = NO_INDEX, .kind = (int)row->role};
    place.is_chosen = true;
    return browser_go(browser, place);
}

static bool is_on_itself(const struct browser *browser)
{
    return has_rows(browser) && browser->list->cursor == state_of(browser)->middle &&
           !view_lack(browser, VIEW_SOURCE);
}

static const struct binding keys[] = {
    {{PRESS_ENTER, PRESS_RIGHT, 'l'}, "Enter", "source", NULL, walk, is_on_itself},
    {{PRESS_ENTER, PRESS_RIGHT, 'l'},
     "Enter",
     "walk on",
     "Walk on to the row's function; → and l do so too",
     walk,
     has_rows},
    {{PRESS_LEFT, 'h'}, .act = browser_back, .applies = has_history},
    {{0}},
};

const struct view calls_view = {
    .title = "Calls",
    .state_size = sizeof(struct calls),
    .lack = lack_of_calls,
    .prepare = prepare,
    .forget = forget,
    .point = point,
    .draw = draw,
    .click = list_click,
    .search = VIEW_FUNCTIONS,
    .keys = keys,
};
