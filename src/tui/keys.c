// From a key or a click to what it does.
#include "model/events.h"
#include "tui/list.h"
#include "tui/popup.h"
#include "tui/strip.h"

int64_t rows_of_key(int key, int height, int64_t count)
{
    enum { WHEEL_ROWS = 3 };
    int page = MAX(height - 1, 1);
    switch (key) {
    case PRESS_UP:
    case 'k':
        return -1;
    case PRESS_WHEEL_UP:
        return -WHEEL_ROWS;
    case PRESS_WHEEL_DOWN:
        return WHEEL_ROWS;
    case PRESS_CONTROL('u'):
        return -(page + 1) / 2;
    case PRESS_CONTROL('d'):
        return (page + 1) / 2;
    case PRESS_PAGE_UP:
    case 'b':
        return -page;
    case PRESS_PAGE_DOWN:
    case ' ':
        return page;
    case PRESS_HOME:
        return -count;
    case PRESS_END:
    case 'G':
        return count;
    case PRESS_DOWN:
    case 'j':
        return 1;
    default:
        return 0;
    }
}

static quern_error *quit(struct browser *browser, int key)
{
    browser->quits = true;
    browser->wants_command = key == 'Q';
    return NULL;
}

static quern_error *go_to_view(struct browser *browser, int key)
{
    return browser_switch(browser, key == 'T' ? VIEW_TIMELINE : (enum view_id)(key - '1'));
}

static quern_error *go_to_next_view(struct browser *browser, int key)
{
    enum view_id view = browser->place.view;
    do
        view = (view + (key == '\t' ? 1 : VIEW_COUNT - 1)) % VIEW_COUNT;
    while (view_lack(browser, view));
    return browser_switch(browser, view);
}

static quern_error *switch_figures(struct browser *browser, int key)
{
    (void)key;
    browser->shows_costs = !browser->shows_costs;
    if (browser->list)
        browser->list->titles = 0;
    return NULL;
}

bool has_search(const struct browser *browser)
{
    return browser->searches[current_view(browser)->search].text.count;
}

quern_error *start_search(struct browser *browser, int key)
{
    (void)key;
    if (current_view(browser)->search == VIEW_FUNCTIONS)
        TRY(browser_switch(browser, VIEW_FUNCTIONS));
    browser->is_typing = true;
    return search_type(current_search(browser), PRESS_ESCAPE);
}

/// The calls and the timeline only start the search of the functions.
static bool shows_search(const struct browser *browser)
{
    return has_search(browser) && (current_view(browser)->search != VIEW_FUNCTIONS ||
                                   browser->place.view == VIEW_FUNCTIONS);
}

static quern_error *end_search(struct browser *browser, int key)
{
    return search_type(current_search(browser), key);
}

static bool has_events(const struct browser *browser)
{
    return event_count(&browser->session->whole->profile) > 1;
}

static bool has_threads(const struct browser *browser)
{
    return browser->has_threads;
}

static bool has_name(const struct browser *browser)
{
    return browser->pointed.name.size;
}

const struct binding general_keys[] = {
    {{PRESS_ESCAPE},
     "Esc",
     "end search",
     "End the search, or else go back",
     end_search,
     shows_search},
    {{PRESS_BACKSPACE, PRESS_ESCAPE}, "Backspace", "back", "Go back", browser_back, has_history},
    {{PRESS_UP, PRESS_DOWN, 'k', 'j'}, "↑ ↓ k j", NULL, "Move among the rows", list_move, has_rows},
    {{PRESS_PAGE_UP, PRESS_PAGE_DOWN, 'b', ' '},
     "PgUp PgDn",
     NULL,
     "Move by a page; b and Space do so too",
     list_move,
     has_rows},
    {{PRESS_WHEEL_UP, PRESS_WHEEL_DOWN, PRESS_CONTROL('u'), PRESS_CONTROL('d')},
     .act = list_move,
     .applies = has_rows},
    {{PRESS_HOME, PRESS_END, 'G'},
     "Home End",
     NULL,
     "Go to the first or the last row",
     list_move,
     has_rows},
    {{'m'}, "m", "filter", "List the filters for what is under the cursor", list_filters},
    {{'e'}, "e", "event", "Take the next event", next_event, has_events},
    {{'E'}, "E", NULL, "List the events", list_events},
    {{'t'}, "t", "thread", "Take the next thread, from the hottest", next_thread, has_threads},
    {{'\t', PRESS_SHIFT_TAB},
     "Tab",
     "view",
     "Go to the next view; with Shift, to the one before",
     go_to_next_view},
    {{'1', '2', '3', '4'},
     "1 to 7",
     NULL,
     "Go to that view; T goes to the timeline too",
     go_to_view},
    {{'5', '6', '7', 'T'}, .act = go_to_view},
    {{'/', PRESS_CONTROL('f')}, .act = start_search},
    {{'p'}, "p", "costs", "Switch between shares and costs", switch_figures},
    {{'w'}, "w", NULL, "Show the whole name, file and object", show_whole_name, has_name},
    {{'!'}, "!", NULL, "Show the notes and warnings on the profile", show_notes},
    {{'Q'}, "Q", "command", "Quit, and print the command that shows this view", quit},
    {{'q'}, "q", NULL, "Quit", quit},
    {{'?'}, .act = show_help},
    {{0}},
};

const struct binding *find_binding(const struct browser *browser, const struct binding *keys,
                                   int key)
{
    for (; keys->act && key; keys++)
        for (size_t i = 0; i < COUNT_OF(keys->keys); i++)
            if (keys->keys[i] == key && (!keys->applies || keys->applies(browser)))
                return keys;
    return NULL;
}

static quern_error *press_bound_key(struct browser *browser, int key)
{
    const struct binding *const tables[] = {current_view(browser)->keys, filter_keys, general_keys};
    // A view that failed has only the keys that can mend that.
    for (size_t i = browser->failure && key != 'r'; i < COUNT_OF(tables); i++) {
        const struct binding *binding = find_binding(browser, tables[i], key);
        if (binding)
            return binding->act(browser, key);
    }
    return NULL;
}

static quern_error *type(struct browser *browser, int key)
{
    struct search *search = current_search(browser);
    bool ends = key == PRESS_ENTER || key == PRESS_ESCAPE ||
                (key == PRESS_BACKSPACE && !search->text.count);
    browser->is_typing = !ends;
    if (key == PRESS_ENTER)
        return current_view(browser)->search == VIEW_TREE ? press_bound_key(browser, 'n') : NULL;
    if (key == PRESS_CONTROL('u'))
        return search_type(search, PRESS_ESCAPE);
    if (key == PRESS_ESCAPE || key == PRESS_BACKSPACE || (key >= ' ' && key < PRESS_UP))
        return search_type(search, key);
    return rows_of_key(key, 1, 1) ? press_bound_key(browser, key) : NULL;
}

static quern_error *click(struct browser *browser, struct press press)
{
    const struct strip *strip = browser->strip;
    if (press.key == PRESS_BUTTON)
        browser->is_typing = false;
    if (strip->anchor || (strip->row && press.y == strip->row))
        return strip_drag(browser, press);
    if (press.y == 0 && press.key == PRESS_BUTTON && tab_at(browser, press.x) < VIEW_COUNT)
        return browser_switch(browser, tab_at(browser, press.x));
    return browser->failure ? NULL : current_view(browser)->click(browser, press);
}

quern_error *browser_press(struct browser *browser, struct press press)
{
    if (press.key == PRESS_OTHER)
        return NULL;
    if (press.key != PRESS_BUTTON_UP)
        browser->message.count = 0;
    if (browser->popup->is_open)
        return popup_press(browser, press);
    if (press.key == PRESS_BUTTON || press.key == PRESS_BUTTON_UP)
        return click(browser, press);
    return (browser->is_typing ? type : press_bound_key)(browser, press.key);
}
