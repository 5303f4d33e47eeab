#include "tui/strip.h"

#include "tui/popup.h"

void strip_free(struct strip *strip)
{
    slices_free(&strip->slices);
    slices_free(&strip->threads);
    strip->slices = strip->threads = (struct slices){0};
}

static struct interval window_of(const struct browser *browser)
{
    struct interval window = browser->strip->window;
    return window.from < window.to
               ? window
               : (struct interval){browser->session->whole->profile.stacks.timeline.from,
                                   INT64_MAX};
}

static quern_error *slice(const struct browser *browser, size_t threads, struct slices *slices)
{
    const struct query *query = &browser->session->filtered;
    struct interval window = window_of(browser);
    window.from = browser->strip->slicing.origin;
    if (window.to < INT64_MAX)
        window.to = slice_start(&browser->strip->slicing, browser->strip->slicing.last + 1);
    return slices_make_anew(slices, &query->profile, query->event, threads > 0, threads, window,
                            browser->strip->slicing);
}

quern_error *strip_need_threads(struct browser *browser)
{
    enum { MOST_THREADS = 12 };
    struct slices *threads = &browser->strip->threads;
    return browser->has_threads && !threads->count ? slice(browser, MOST_THREADS, threads) : NULL;
}

quern_error *strip_prepare(struct browser *browser)
{
    enum { NARROWEST_LABEL = 12, WIDEST_LABEL = 32 };
    struct strip *strip = browser->strip;
    const struct query *whole = browser->session->whole;
    if (!session_has_time(browser->session))
        return NULL;
    int width = browser->screen.width;
    strip->left = MAX(MIN(width / 6, WIDEST_LABEL), NARROWEST_LABEL);
    int columns = MAX(width - strip->left - 1, 1);
    struct interval window = window_of(browser);
    window.to = MIN(window.to, whole->profile.stacks.timeline.to);
    struct slicing slicing = slicing_to_fit(window,
                                            MAX(whole->profile.stacks.timeline.slicing.length,
                                                whole->base.stacks.timeline.slicing.length),
                                            (size_t)columns);
    strip->scale = MAX(columns / (int)(slicing.last + 1), 1);
    if (strip->filterings == browser->session->filterings &&
        !memcmp(&slicing, &strip->slicing, sizeof slicing))
        return NULL;
    strip_free(strip);
    strip->slicing = slicing;
    strip->filterings = browser->session->filterings;
    return slice(browser, 0, &strip->slices);
}

void strip_range(const struct browser *browser, int *first, int *end)
{
    const struct slicing *slicing = &browser->strip->slicing;
    const struct step *range = session_step(browser->session, STEP_TIME);
    *first = range ? (int)slice_at(slicing, range->time.from) : 0;
    *end = 1 + (int)(range ? slice_at(slicing, range->time.to - 1) : slicing->last);
}

int64_t largest_of_track(const struct slices *slices, const struct slice_track *track)
{
    int64_t largest = 1;
    for (size_t i = 0; i < slices->count; i++)
        largest = MAX(largest, track->rows[i].self[slices->event]);
    return largest;
}

void draw_track(struct browser *browser, const struct slice_track *track, int64_t largest, int y,
                int height)
{
    enum { EIGHTHS = 8 };
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const struct strip *strip = browser->strip;
    int first, end;
    strip_range(browser, &first, &end);
    for (int i = 0; i < (int)strip->slices.count; i++) {
        int64_t cost = track->rows[i].self[strip->slices.event];
        // The top eighth stays free, so that the tracks of threads do not touch.
        int eighths =
            cost > 0 ? (int)MAX(scale_rounded(cost, height * EIGHTHS - 1, largest), 1) : 0;
        struct look look = {i >= first && i < end ? COLOR_NAME : COLOR_DIM};
        for (int row = height; row--; eighths -= EIGHTHS)
            screen_fill(&browser->screen,
                        (struct area){strip->left + i * strip->scale, y + row, strip->scale, 1},
                        look, blocks[MAX(MIN(eighths, EIGHTHS), 0)]);
    }
}

void draw_strip(struct browser *browser, int y)
{
    struct strip *strip = browser->strip;
    const struct slice_track *track = strip->slices.tracks.items;
    strip->row = y;
    screen_put(&browser->screen, 1, y, strip->left - 2, (struct look){COLOR_DIM}, SPAN("Time"));
    draw_track(browser, track, largest_of_track(&strip->slices, track), y, 1);
}

static quern_error *choose_slices(struct browser *browser, int first, int end)
{
    const struct strip *strip = browser->strip;
    const struct timeline *timeline = &browser->session->whole->profile.stacks.timeline;
    struct interval time = {slice_start(&strip->slicing, first), slice_start(&strip->slicing, end)};
    // Only an open end keeps what lies on the end.
    if (time.to >= timeline->to)
        time.to = INT64_MAX;
    if (time.from > timeline->from || time.to < INT64_MAX)
        return session_add_step(browser->session,
                                (struct step){STEP_TIME, .time = time, .replaces = true});
    session_drop_steps(browser->session, STEP_TIME);
    return NULL;
}

bool strip_takes_key(const struct browser *browser, int key)
{
    const struct binding *binding = browser->place.view != VIEW_TIMELINE || browser->popup->is_open
                                        ? NULL
                                        : find_binding(browser, timeline_view.keys, key);
    return binding && binding->act == strip_move_range;
}

quern_error *strip_move_range(struct browser *browser, int key)
{
    enum { FIRST_SHARE = 8 };
    int first, end, count = (int)browser->strip->slices.count;
    strip_range(browser, &first, &end);
    int width = end - first, step = key == PRESS_PAGE_UP || key == PRESS_PAGE_DOWN ? width : 1;
    switch (key) {
    case PRESS_UP:
    case 'k':
        return choose_slices(browser, MAX(first - 1, 0), end);
    case PRESS_DOWN:
    case 'j':
        return choose_slices(browser, MIN(first + 1, end - 1), end);
    case PRESS_SHIFT_LEFT:
    case 'H':
        return choose_slices(browser, first, MAX(end - 1, first + 1));
    case PRESS_SHIFT_RIGHT:
    case 'L':
        return choose_slices(browser, first, MIN(end + 1, count));
    default:
        break;
    }
    bool goes_left = key == PRESS_LEFT || key == 'h' || key == PRESS_PAGE_UP;
    if (width == count) {
        width = MAX(count / FIRST_SHARE, 1);
        first = goes_left ? count : 0;
    } else {
        first += goes_left ? -step : step;
    }
    first = MAX(MIN(first, count - width), 0);
    return choose_slices(browser, first, first + width);
}

quern_error *strip_drag(struct browser *browser, struct press press)
{
    struct strip *strip = browser->strip;
    int at = MAX(MIN((press.x - strip->left) / strip->scale, (int)strip->slices.count - 1), 0),
        anchor = strip->anchor - 1;
    strip->anchor = press.key == PRESS_BUTTON ? at + 1 : 0;
    return strip->anchor || anchor < 0
               ? NULL
               : choose_slices(browser, MIN(at, anchor), MAX(at, anchor) + 1);
}
