#include "analysis/views/overview.h"
#include "tui/boxes.h"
#include "tui/browser.h"
#include "tui/busy.h"
#include "tui/popup.h"
#include "tui/strip.h"

const struct view *const views[VIEW_COUNT] = {&functions_view,    &calls_view, &source_view,
                                              &instructions_view, &tree_view,  &flame_view,
                                              &timeline_view};

quern_error *browser_say(struct browser *browser, const char *format, ...)
{
    struct span text;
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = arena_format_list(&browser->frame, &text, format, arguments);
    va_end(arguments);
    TRY(error);
    browser->message.count = 0;
    return bytes_append(&browser->message, text);
}

static void forget_views(struct browser *browser)
{
    for (enum view_id view = 0; view < VIEW_COUNT; view++)
        if (browser->states[view])
            views[view]->forget(browser->states[view]);
    boxes_forget(browser->boxes);
    browser->has_moved = true;
}

static quern_error *build(struct browser *browser)
{
    const struct view *view = current_view(browser);
    enum detail detail = view->detail ? view->detail(browser) : DETAIL_FUNCTIONS;
    if (browser->has_moved || !browser->session->shown) {
        quern_error_free(browser->failure);
        browser->failure =
            detail == DETAIL_INSTRUCTIONS ? session_need_addresses(browser->session) : NULL;
    }
    if (!session_is_ready(browser->session, detail)) {
        forget_views(browser);
        TRY(session_select(browser->session, detail));
    }
    TRY(strip_prepare(browser));
    browser->list = NULL;
    if (!browser->failure)
        browser->failure = view->prepare(browser);
    if (browser->failure) {
        forget_views(browser);
        browser->list = NULL;
    }
    browser->has_moved = false;
    return NULL;
}

quern_error *browser_prepare(struct browser *browser)
{
    SCOPED(busy_notice_stop)
    struct busy_notice notice = {&browser->screen, current_view(browser)->title};
    busy_notice_start(&notice);
    TRY(build(browser));
    arena_free(&browser->frame);
    struct span none = SPAN("");
    browser->pointed =
        (struct pointed){NO_INDEX, none, none, none, .figures = none, .counter = none};
    return browser->failure ? NULL : current_view(browser)->point(browser, &browser->pointed);
}

/// What a key cannot do is only a message, and the browser goes on.
static quern_error *answer(struct browser *browser, struct press press)
{
    quern_error *refusal = browser_press(browser, press);
    quern_error *error = refusal ? browser_say(browser, "%s", refusal->message) : NULL;
    quern_error_free(refusal);
    return error;
}

static quern_error *show(struct browser *browser)
{
    screen_measure(&browser->screen);
    TRY(browser_prepare(browser));
    TRY(draw_frame(browser));
    browser->has_drawn = true;
    return NULL;
}

static quern_error *run(struct browser *browser)
{
    TRY(show(browser));
    while (!browser->quits) {
        TRY(show(browser));
        struct press press = screen_read(&browser->screen);
        // A key that is held down must not build the selection for each range that it passes.
        while (strip_takes_key(browser, press.key) && screen_has_press(&browser->screen)) {
            TRY(strip_move_range(browser, press.key));
            press = screen_read(&browser->screen);
        }
        if (!browser->session->shown)
            TRY(browser_prepare(browser));
        if (press.key == PRESS_HANG_UP)
            return error_new("the terminal is gone");
        TRY(answer(browser, press));
    }
    return NULL;
}

static quern_error *start(struct browser *browser, struct arena *arena)
{
    const struct query *whole = browser->session->whole;
    for (enum view_id view = 0; view < VIEW_COUNT; view++)
        TRY(arena_new(arena, (char **)&browser->states[view], views[view]->state_size));
    browser->has_calls = profile_has_calls(&whole->profile) || profile_has_calls(&whole->base);
    TRY(profile_has_threads(&whole->profile, &browser->has_threads));
    size_t warnings = whole->profile.warnings.list.count;
    if (warnings)
        TRY(browser_say(browser, "! shows %zu note%s: %s", warnings, warnings > 1 ? "s" : "",
                        whole->profile.warnings.list.items[0].message));
    return screen_open(&browser->screen, browser->settings->has_color);
}

static void describe_last_view(const struct browser *browser, struct last_view *last)
{
    const quern_profile *profile = &shown_query(browser)->profile;
    uint32_t function = browser->place.function;
    *last = (struct last_view){
        .is_wanted = browser->wants_command,
        .view = browser->place.view,
        .by = browser->place.by,
        .by_inclusive = browser->sort == METRIC_INCLUSIVE && browser->place.by != BY_LINE,
        .reverse = browser->boxes->reverse,
        .inverted = browser->boxes->inverted,
        .function =
            function < profile->functions.count ? function_name(profile, function).data : NULL,
    };
}

static void browser_free(struct browser *browser)
{
    screen_close(&browser->screen);
    forget_views(browser);
    boxes_free(browser->boxes);
    strip_free(browser->strip);
    popup_close(browser->popup);
    for (enum view_id view = 0; view < VIEW_COUNT; view++)
        search_free(&browser->searches[view]);
    array_free(&browser->history);
    array_free(&browser->message);
    arena_free(&browser->frame);
    quern_error_free(browser->failure);
}

quern_error *browse(struct session *session, const struct browse_settings *settings,
                    struct last_view *last)
{
    SCOPED_ARENA(states);
    struct boxes boxes = {0};
    struct strip strip = {0};
    struct popup popup = {0};
    SCOPED(browser_free)
    struct browser browser = {session,         settings,        .place.function = NO_INDEX,
                              .boxes = &boxes, .strip = &strip, .popup = &popup};
    TRY(start(&browser, &states));
    TRY(run(&browser));
    describe_last_view(&browser, last);
    return NULL;
}
