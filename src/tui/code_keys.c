#include "tui/code.h"
#include "tui/editor.h"

enum { SIDE_STEP = 8 };

static quern_error *step_on(struct browser *browser, int key)
{
    struct code *state = state_of(browser);
    if (current_search(browser)->text.count)
        return find_match(browser, key == 'n' ? 1 : -1);
    size_t count = state->hot.count, next = 0;
    for (size_t i = 0; i < count; i++)
        if (state->hot.items[i] == state->list.cursor)
            next = (i + (key == 'n' ? 1 : count - 1)) % count;
    if (count)
        list_jump(browser, &state->list, state->hot.items[next]);
    return NULL;
}

static bool can_jump(const struct browser *browser)
{
    if (!has_rows(browser))
        return false;
    const struct code *state = state_of(browser);
    uint64_t target = target_of(browser);
    for (size_t i = 0; target && i < state->list.count; i++)
        if (state->rows.list.items[i].site.address == target)
            return true;
    return cursor_row(browser)->kind == ROW_JUMP;
}

static quern_error *follow_jump(struct browser *browser, int key)
{
    (void)key;
    const struct code_row *row = cursor_row(browser);
    struct place place =
        place_in(browser, VIEW_INSTRUCTIONS,
                 row->kind == ROW_JUMP ? row->entry->function : browser->place.function);
    place.spot = (struct spot){target_of(browser), .kind = ROW_INSTRUCTION};
    return browser_go(browser, place);
}

/// The cursor's row if it is a call, or else the only call of its line or instruction; or NULL.
static const struct code_row *call_at_cursor(const struct browser *browser)
{
    if (!has_rows(browser))
        return NULL;
    const struct code *state = state_of(browser);
    const struct code_row *row = cursor_row(browser),
                          *end = state->rows.list.items + state->list.count;
    if (row->kind == ROW_CALL)
        return row;
    return row + 1 < end && row[1].kind == ROW_CALL && (row + 2 == end || row[2].kind != ROW_CALL)
               ? row + 1
               : NULL;
}

static bool is_on_call(const struct browser *browser)
{
    return call_at_cursor(browser);
}

static quern_error *follow_call(struct browser *browser, int key)
{
    (void)key;
    struct place place =
        place_in(browser, browser->place.view, call_at_cursor(browser)->entry->function);
    place.is_chosen = true;
    return browser_go(browser, place);
}

static enum view_id other_view(const struct browser *browser)
{
    return browser->place.view == VIEW_SOURCE ? VIEW_INSTRUCTIONS : VIEW_SOURCE;
}

static bool has_instructions(const struct browser *browser)
{
    return has_rows(browser) && other_view(browser) == VIEW_INSTRUCTIONS &&
           !view_lack(browser, VIEW_INSTRUCTIONS);
}

static bool has_source(const struct browser *browser)
{
    return has_rows(browser) && other_view(browser) == VIEW_SOURCE &&
           !view_lack(browser, VIEW_SOURCE);
}

static quern_error *switch_over(struct browser *browser, int key)
{
    (void)key;
    return browser_switch(browser, other_view(browser));
}

static quern_error *scroll_sideways(struct browser *browser, int key)
{
    size_t *skipped = &state_of(browser)->style.skipped_columns;
    *skipped = key == PRESS_RIGHT || key == 'l' ? *skipped + SIDE_STEP
                                                : *skipped - MIN(*skipped, SIDE_STEP);
    return NULL;
}

static bool can_edit(const struct browser *browser)
{
    return has_rows(browser) && cursor_row(browser)->file.path && cursor_row(browser)->site.line;
}

static quern_error *edit(struct browser *browser, int key)
{
    (void)key;
    const struct code_row *row = cursor_row(browser);
    return run_editor(&browser->screen, row->file.resolved, row->site.line);
}

static bool is_searching(const struct browser *browser)
{
    return has_rows(browser) && has_search(browser);
}

const struct binding code_keys[] = {
    {{'n', 'N'}, "n", "next match", NULL, step_on, is_searching},
    {{'n', 'N'},
     "n",
     "next hot",
     "Go to the next hot spot or match; N goes back",
     step_on,
     has_rows},
    {{PRESS_ENTER}, "Enter", "follow", NULL, follow_jump, can_jump},
    {{PRESS_ENTER},
     "Enter",
     "follow",
     "Follow a call or a jump; else switch between source and instructions",
     follow_call,
     is_on_call},
    {{PRESS_ENTER}, "Enter", "instructions", NULL, switch_over, has_instructions},
    {{PRESS_ENTER}, "Enter", "source", NULL, switch_over, has_source},
    {{'v'}, "v", "edit", "Open the line in $EDITOR", edit, can_edit},
    {{'/'}, "/", "search", "Search the text", start_search},
    {{PRESS_LEFT, PRESS_RIGHT, 'h', 'l'}, "← → h l", NULL, "Scroll sideways", scroll_sideways},
    {{0}},
};
