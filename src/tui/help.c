// The boxes that only tell something: the keys, the notes and a whole name.
#include "tui/popup.h"

static quern_error *add_heading(struct popup *popup, const char *heading)
{
    if (popup->items.count)
        TRY(popup_add(popup, (struct popup_item){0}));
    return popup_add(popup, (struct popup_item){.text = span_of(heading), .is_heading = true});
}

static quern_error *add_keys(struct popup *popup, const char *heading, const struct binding *keys)
{
    TRY(add_heading(popup, heading));
    for (; keys->act; keys++)
        if (keys->help)
            TRY(popup_add(popup, (struct popup_item){span_of(keys->shown), span_of(keys->help)}));
    return NULL;
}

quern_error *show_help(struct browser *browser, int key)
{
    (void)key;
    struct popup *popup = browser->popup;
    popup_open(popup, "Keys");
    TRY(add_keys(popup, current_view(browser)->title, current_view(browser)->keys));
    TRY(add_keys(popup, "Every view", general_keys));
    TRY(add_keys(popup, "Filters", filter_keys));
    TRY(add_heading(popup, "Marks"));
    TRY(popup_add(
        popup, (struct popup_item){SPAN("≤"),
                                   SPAN("An upper bound: the row is part of a cycle of calls")}));
    TRY(popup_add(
        popup,
        (struct popup_item){SPAN("≥"), SPAN("A lower bound: the profiler left some callers out")}));
    return popup_add(
        popup, (struct popup_item){
                   SPAN("~"), SPAN("An estimate: the profile holds a call graph, not stacks")});
}

quern_error *show_notes(struct browser *browser, int key)
{
    (void)key;
    SCOPED(warnings_free) struct warnings all = {0};
    TRY(warnings_add(&all, &browser->session->whole->profile.warnings));
    TRY(warnings_add(&all, &shown_query(browser)->profile.warnings));
    if (!all.list.count)
        return browser_say(browser, "There are no notes on this profile.");
    popup_open(browser->popup, "Notes");
    for (size_t i = 0; i < all.list.count; i++) {
        struct span label = all.list.items[i].is_note ? SPAN("note") : SPAN("warning");
        for (struct span rest = span_of(all.list.items[i].message); rest.size; label = SPAN(""))
            TRY(popup_add(browser->popup,
                          (struct popup_item){label, span_take_until(&rest, '\n')}));
    }
    return NULL;
}

quern_error *show_whole_name(struct browser *browser, int key)
{
    (void)key;
    const struct pointed *pointed = &browser->pointed;
    const struct popup_item items[] = {{SPAN("Name"), pointed->name},
                                       {SPAN("File"), pointed->file},
                                       {SPAN("Object"), pointed->object},
                                       {SPAN("Cost"), pointed->figures}};
    popup_open(browser->popup, "Under the cursor");
    for (size_t i = 0; i < COUNT_OF(items); i++)
        if (items[i].text.size)
            TRY(popup_add(browser->popup, items[i]));
    return NULL;
}
