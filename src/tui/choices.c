// The keys that choose an event, a thread or a filter, for all views at once.
#include "analysis/views/report.h"
#include "model/events.h"
#include "render/event_meaning.h"
#include "render/quantity.h"
#include "tui/popup.h"

static quern_error *take_event(struct browser *browser, int event)
{
    session_set_event(browser->session, (uint32_t)event);
    return NULL;
}

quern_error *next_event(struct browser *browser, int key)
{
    (void)key;
    const struct session *session = browser->session;
    return take_event(browser, (int)((session->event + 1) % event_count(&session->whole->profile)));
}

quern_error *list_events(struct browser *browser, int key)
{
    (void)key;
    const quern_profile *profile = &browser->session->whole->profile;
    int width = 0;
    for (size_t event = 0; event < event_count(profile); event++)
        width =
            MAX(width, (int)strlen(cost_text(profile, event, profile->totals.items[event]).text));
    popup_open(browser->popup, "Events");
    browser->popup->cursor = browser->session->event;
    for (size_t event = 0; event < event_count(profile); event++) {
        struct span text;
        TRY(arena_format(&browser->frame, &text, "%*s  %s", width,
                         cost_text(profile, event, profile->totals.items[event]).text,
                         event_meaning(profile, event).data));
        TRY(popup_add(browser->popup, (struct popup_item){event_name(profile, event), text,
                                                          take_event, (int)event}));
    }
    return NULL;
}

quern_error *next_thread(struct browser *browser, int key)
{
    (void)key;
    struct session *session = browser->session;
    const struct step *current = session_step(session, STEP_THREAD);
    SCOPED(report_free) struct report report = {0};
    TRY(report_make(&report, &session->whole->profile,
                    &(struct report_settings){BY_THREAD, .sort = {&session->event, 1}}));
    bool is_next = !current;
    for (size_t i = 0; i < report.breakdown.rows.count; i++) {
        struct span name = report.breakdown.rows.items[i].name;
        if (is_next && !span_equals(name, UNKNOWN_NAME))
            return session_keep_thread(session, name);
        is_next = is_next || span_equals(name, current->subject);
    }
    session_drop_steps(session, STEP_THREAD);
    return NULL;
}

static bool can_filter(const struct browser *browser)
{
    return browser->pointed.can_filter;
}

static bool has_object(const struct browser *browser)
{
    return browser->pointed.object.size;
}

static bool has_steps(const struct browser *browser)
{
    return browser->session->steps.count;
}

static quern_error *filter(struct browser *browser, int key)
{
    enum filter_kind kind = key == 'F'   ? FILTER_FOCUS
                            : key == 'S' ? FILTER_SHOW_FROM
                            : key == 'D' ? FILTER_IGNORE
                            : key == 'R' ? FILTER_FOLD
                                         : FILTER_HIDE;
    return session_filter_by(browser->session, kind,
                             key == 'X' ? browser->pointed.object : browser->pointed.name);
}

static quern_error *undo(struct browser *browser, int key)
{
    do
        session_undo(browser->session);
    while (key == 'U' && has_steps(browser));
    return NULL;
}

const struct binding filter_keys[] = {
    {{'F'}, "F", NULL, "Focus on it: keep only its stacks", filter, can_filter},
    {{'x'}, "x", NULL, "Hide it, and give its cost to its callers", filter, can_filter},
    {{'X'}, "X", NULL, "Hide its object", filter, has_object},
    {{'S'}, "S", NULL, "Start the stacks from it", filter, can_filter},
    {{'D'}, "D", NULL, "Drop its stacks", filter, can_filter},
    {{'R'}, "R", NULL, "Fold its recursion", filter, can_filter},
    {{'u'}, "u", "undo", "Undo the last filter, thread or range", undo, has_steps},
    {{'U'}, "U", NULL, "Undo them all", undo, has_steps},
    {{0}},
};

quern_error *list_filters(struct browser *browser, int key)
{
    (void)key;
    if (!can_filter(browser) && !has_steps(browser))
        return browser_say(browser, "There is no function under the cursor to filter by.");
    popup_open(browser->popup, "Filters");
    for (const struct binding *binding = filter_keys; binding->act; binding++)
        if (binding->applies(browser))
            TRY(popup_add(browser->popup,
                          (struct popup_item){span_of(binding->shown), span_of(binding->help),
                                              binding->act, binding->keys[0], binding->keys[0]}));
    return NULL;
}
