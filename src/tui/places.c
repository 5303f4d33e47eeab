// Going from view to view and from function to function, and back.
#include "tui/browser.h"

const char *view_lack(const struct browser *browser, enum view_id view)
{
    return views[view]->lack ? views[view]->lack(browser) : NULL;
}

const char *lack_of_calls(const struct browser *browser)
{
    return browser->has_calls ? NULL : "The profile does not say who calls whom.";
}

struct place place_in(const struct browser *browser, enum view_id view, uint32_t function)
{
    struct place place = browser->place;
    place.view = view;
    place.function = function;
    place.spot = (struct spot){0};
    place.rows_above = -1;
    return place;
}

quern_error *browser_go(struct browser *browser, struct place place)
{
    const char *lack = view_lack(browser, place.view);
    if (lack)
        return browser_say(browser, "%s", lack);
    TRY(array_push(&browser->history, browser->place));
    browser->place = place;
    browser->has_moved = true;
    return NULL;
}

quern_error *browser_switch(struct browser *browser, enum view_id view)
{
    enum view_id from = browser->place.view;
    if (view == from)
        return NULL;
    bool takes_pointed = views[from]->selects && browser->pointed.function != NO_INDEX;
    struct place place = place_in(
        browser, view, takes_pointed ? browser->pointed.function : browser->place.function);
    if (view == VIEW_SOURCE || view == VIEW_INSTRUCTIONS) {
        place.spot.line = browser->pointed.line;
        place.spot.key = hash_bytes(browser->pointed.file);
    }
    return browser_go(browser, place);
}

bool has_history(const struct browser *browser)
{
    return browser->history.count;
}

quern_error *browser_back(struct browser *browser, int key)
{
    (void)key;
    browser->place = browser->history.items[--browser->history.count];
    browser->has_moved = true;
    return NULL;
}

quern_error *browser_open(struct browser *browser, uint32_t function)
{
    struct place place = place_in(browser, browser->has_calls ? VIEW_CALLS : VIEW_SOURCE, function);
    place.is_chosen = true;
    return browser_go(browser, place);
}

void browser_choose(struct browser *browser, uint32_t function)
{
    if (function == NO_INDEX)
        return;
    browser->place.function = function;
    browser->place.is_chosen = true;
}

void point_at_row(struct pointed *pointed, uint32_t function, const struct breakdown_row *row)
{
    pointed->function = function;
    pointed->name = row->name;
    pointed->file = row->file;
    pointed->object = row->object;
    pointed->line = row->line;
    pointed->can_filter = true;
}

quern_error *point_at_function(struct browser *browser, uint32_t function, struct pointed *pointed)
{
    const struct query *query = shown_query(browser);
    struct diff_row row = compared_function(&browser->session->calls, function);
    struct cost_style style = cost_style_of(&query->comparison, query->event);
    if (!diff_row_name(&row))
        return NULL;
    point_at_row(pointed, function, diff_row_name(&row));
    return row_phrase(&style, &row, &browser->frame, &pointed->figures);
}
