// The selected function's source, and its instructions.

#include "tui/code.h"

#include "model/events.h"

enum { CONTEXT = 40, INLINED_CONTEXT = 2, TEXT_ROOM = 62 };

static uint64_t file_key(const struct browser *browser, const struct code_row *row)
{
    return hash_bytes(profile_text(&shown_query(browser)->profile, row->site.file));
}

static struct spot spot_of(const struct browser *browser, size_t index)
{
    const struct code_row *row = &state_of(browser)->rows.list.items[index];
    bool is_code = row->kind != ROW_FILE && row->kind != ROW_GAP && row->kind != ROW_ORIGIN,
         leads_on = row->kind == ROW_CALL || row->kind == ROW_JUMP;
    bool by_address = browser->place.view == VIEW_INSTRUCTIONS;
    return (struct spot){by_address ? row->site.address : file_key(browser, row),
                         leads_on ? row->entry->function : 0,
                         row->kind == ROW_JUMP ? (uint32_t)row->entry->jump.target.address
                         : by_address          ? 0
                                               : row->site.line,
                         is_code ? (int)row->kind : 0};
}

/// The file, or the line, that the first rows on the screen belong to.
static size_t pinned(const struct browser *browser, size_t top)
{
    const struct code_row *rows = state_of(browser)->rows.list.items;
    for (size_t row = top + 1; row--;)
        if (rows[row].kind == ROW_FILE || rows[row].kind == ROW_ORIGIN)
            return row;
    return SIZE_MAX;
}

static void add_columns(struct browser *browser, struct table *table)
{
    code_columns(table, &state_of(browser)->style);
}

static void add_cells(struct browser *browser, struct table *table, size_t index)
{
    const struct code *state = state_of(browser);
    const struct code_row *row = &state->rows.list.items[index];
    code_cells(table, &state->style, row);
    uint64_t target = target_of(browser);
    if (table->fault || row->kind != ROW_INSTRUCTION || !target || row->site.address != target)
        return;
    struct table_cell *text = &array_last(&table->cells);
    text[-1].color = COLOR_BOLD;
    table_try(table,
              arena_format(&table->text, &text->text, "▸ %s", span_trim_start(text->text).data));
}

static const struct list_source source = {add_columns, add_cells, spot_of, pinned};

static void forget(void *argument)
{
    struct code *state = argument;
    code_rows_free(&state->rows);
    warnings_free(&state->warnings);
    array_free(&state->hot);
    state->is_made = false;
    state->style.skipped_columns = 0;
}

static quern_error *make_rows(struct browser *browser)
{
    struct code *state = state_of(browser);
    struct code_finder finder = {NULL, browser->settings->sources, &state->warnings,
                                 browser->settings->hints};
    bool by_instruction = browser->place.view == VIEW_INSTRUCTIONS;
    forget(state);
    TRY(session_need_calls(browser->session));
    TRY(code_rows_make(&state->rows, &browser->session->calls, browser->place.function,
                       (struct code_settings){finder, by_instruction, shown_query(browser)->event,
                                              CONTEXT, INLINED_CONTEXT}));
    TRY(code_rows_rank(&state->rows, shown_query(browser)->event, &state->hot));
    if (by_instruction && query_compares(shown_query(browser)))
        TRY(note(&state->warnings,
                 "these are the new side's, since two builds share no addresses"));
    state->style = (struct code_style){&browser->session->calls, browser->place.function,
                                       &state->costs, 1, by_instruction};
    state->is_made = true;
    return NULL;
}

/// The hottest row of the line that another view has asked for, or else the hottest of all.
static size_t first_cursor(const struct browser *browser)
{
    const struct code *state = state_of(browser);
    struct spot wanted = browser->place.spot;
    for (size_t i = 0; wanted.line && i < state->hot.count; i++) {
        const struct code_row *row = &state->rows.list.items[state->hot.items[i]];
        if (row->site.line == wanted.line && file_key(browser, row) == wanted.key)
            return state->hot.items[i];
    }
    size_t row = state->hot.count ? state->hot.items[0] : 0;
    while (row + 1 < state->list.count && !spot_of(browser, row).kind)
        row++;
    return row;
}

quern_error *find_match(struct browser *browser, int step)
{
    struct code *state = state_of(browser);
    size_t count = state->list.count;
    for (size_t i = step != 0; i < count + (step != 0); i++) {
        size_t index = (state->list.cursor + (step < 0 ? count - i : i)) % count;
        const struct code_row *row = &state->rows.list.items[index];
        bool is_match = spot_of(browser, index).kind;
        if (is_match)
            TRY(search_match(current_search(browser),
                             row->kind == ROW_CALL ? function_name(&shown_query(browser)->profile,
                                                                   row->entry->function)
                                                   : row->text,
                             &is_match));
        if (is_match) {
            list_jump(browser, &state->list, index);
            return NULL;
        }
    }
    return browser_say(browser, "Nothing matches.");
}

static quern_error *prepare(struct browser *browser)
{
    struct code *state = state_of(browser);
    const struct search *search = current_search(browser);
    browser->list = &state->list;
    if (browser->has_moved) {
        if (!state->is_made || state->style.function != browser->place.function)
            TRY(make_rows(browser));
        list_reset(&state->list, &source, state->rows.list.count);
        if (state->list.count && !list_find_spot(browser, &state->list))
            list_jump(browser, &state->list, first_cursor(browser));
    }
    bool is_new = state->edition != search->edition;
    state->edition = search->edition;
    return is_new && search->text.count && state->list.count ? find_match(browser, 0) : NULL;
}

static struct cost_style style_of(const struct browser *browser, struct cost_style style)
{
    if (browser->place.view == VIEW_INSTRUCTIONS)
        style.sides[BASE] = NULL;
    return style;
}

static quern_error *point(struct browser *browser, struct pointed *pointed)
{
    const struct code *state = state_of(browser);
    if (!state->list.count)
        return NULL;
    const struct query *query = shown_query(browser);
    const struct code_row *row = cursor_row(browser);
    bool is_call = row->kind == ROW_CALL;
    TRY(point_at_function(browser, is_call ? row->entry->function : browser->place.function,
                          pointed));
    if (!is_call && row->site.file) {
        pointed->file = profile_text(&query->profile, row->site.file);
        pointed->line = row->site.line;
    }
    struct cost_style style = style_of(browser, cost_style_of(&query->comparison, query->event));
    struct span cost;
    TRY(cost_phrase(&style, cost_of_code(row, query->event), &browser->frame, &cost));
    if (row->kind != ROW_JUMP && (!is_call || event_has_inclusive(&query->profile, query->event)))
        TRY(arena_format(&browser->frame, &pointed->figures, "this %s: %s",
                         is_call                 ? "call"
                         : row->kind == ROW_LINE ? "line"
                                                 : "instruction",
                         cost.data));
    for (size_t i = 0; i < state->hot.count; i++)
        if (state->hot.items[i] == state->list.cursor)
            return arena_format(&browser->frame, &pointed->counter, "hot spot %zu of %zu", i + 1,
                                state->hot.count);
    return NULL;
}

static quern_error *draw(struct browser *browser, struct stage stage)
{
    struct code *state = state_of(browser);
    if (!state->list.count)
        return draw_absence(browser, stage.area);
    TRY(draw_function_heading(browser, &stage.area));
    for (size_t i = 0; i < MIN(state->warnings.list.count, 2); i++)
        draw_remark(browser, &stage.area, span_of(state->warnings.list.items[i].message));
    int room = stage.area.width - TEXT_ROOM;
    state->costs = style_of(browser, fitting_style(browser, room, 1));
    state->costs.omits_zeros = true;
    // The hottest line fills its bar, or a call would dwarf all lines.
    if (state->hot.count) {
        struct shown_cost cost =
            cost_of_code(&state->rows.list.items[state->hot.items[0]], state->costs.event);
        state->costs.full_bar = difference(cost.sides[BASE], cost.sides[NEW]);
    }
    return list_draw(browser, &state->list, stage);
}

static const char *lack_of_lines(const struct browser *browser)
{
    return browser->session->whole->profile.origin.columns & COLUMN_LINE
               ? NULL
               : "The profile has no source lines.";
}

static const char *lack_of_addresses(const struct browser *browser)
{
    return browser->session->whole->profile.origin.columns & COLUMN_ADDRESS
               ? NULL
               : "The profile has no addresses. Callgrind records them with --dump-instr=yes.";
}

static enum detail detail(const struct browser *browser)
{
    return browser->place.view == VIEW_SOURCE ? DETAIL_LINES : DETAIL_INSTRUCTIONS;
}

#define CODE_VIEW \
    .state_size = sizeof(struct code), .detail = detail, .prepare = prepare, .forget = forget, \
    .point = point, .draw = draw, .click = list_click, .keys = code_keys

const struct view source_view = {"Source", .lack = lack_of_lines, .search = VIEW_SOURCE, CODE_VIEW};
const struct view instructions_view = {"Instructions", .lack = lack_of_addresses,
                                       .search = VIEW_INSTRUCTIONS, CODE_VIEW};
