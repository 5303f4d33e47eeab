// The status line: the total, and everything that is in force.
#include "base/utf8.h"
#include "model/events.h"
#include "render/quantity.h"
#include "render/text/heading.h"
#include "symbols/name_labels.h"
#include "tui/browser.h"

enum { GAP = 3, MOST_ROWS = 3, LONGEST_SUBJECT = 32 };

struct status {
    struct browser *browser;
    struct area area;
    int x, row;
    size_t left_out;
};

/// A part that does not fit its row starts the next.
static void put_part(struct status *status, enum color color, struct span text)
{
    int room = status->area.width - 2, width = (int)utf8_width(text);
    if (status->x && status->x + width > room) {
        bool is_last = status->row + 1 >= MIN(MOST_ROWS, status->area.height / 6);
        status->left_out += is_last;
        if (is_last)
            return;
        status->x = 0;
        status->row++;
    }
    status->x +=
        GAP + screen_put(&status->browser->screen, 1 + status->x, status->area.y + status->row,
                         room - status->x, (struct look){color}, text);
}

static quern_error *put_choice(struct status *status, const char *word, struct span subject)
{
    struct arena *arena = &status->browser->frame;
    struct name_label label = {subject, LONGEST_SUBJECT + (size_t)status->area.width / 16, true};
    TRY(name_labels_fit(&label, 1, arena));
    TRY(arena_format(arena, &subject, "%s%s%.*s", word, subject.size ? " " : "",
                     (int)label.text.size, label.text.data));
    put_part(status, COLOR_NAME, subject);
    return NULL;
}

static quern_error *put_step(struct status *status, const struct step *step)
{
    static const char *const words[FILTER_KINDS] = {
        [FILTER_FOCUS] = "focus",    [FILTER_IGNORE] = "drop",     [FILTER_HIDE] = "hide",
        [FILTER_SHOW_FROM] = "from", [FILTER_INCLUDE] = "include", [FILTER_EXCLUDE] = "exclude",
        [FILTER_FOLD] = "fold",      [FILTER_LABEL] = "label",
    };
    struct span subject = step->subject;
    if (step->kind == STEP_TIME)
        TRY(interval_text(step->time, &status->browser->frame, &subject));
    if (span_starts_with(subject, SPAN("/")))
        subject = span_base_name(subject);
    return put_choice(status,
                      step->kind == STEP_TIME     ? "time"
                      : step->kind == STEP_THREAD ? "thread"
                                                  : words[step->filter],
                      subject);
}

static quern_error *put_total(struct status *status)
{
    struct arena *arena = &status->browser->frame;
    const struct query *query = shown_query(status->browser);
    const quern_profile *profile = &query->profile;
    int64_t total = profile->totals.items[query->event];
    struct span text;
    TRY(total_text(profile, query->event, arena, &text));
    if (query_compares(query)) {
        int64_t before = query->base.totals.items[query->event];
        TRY(arena_format(arena, &text, "%s → %s",
                         cost_text(&query->base, query->event, before).text, text.data));
        put_part(status, COLOR_BOLD, text);
        status->x -= GAP - 1;
        put_part(status, color_of_change(before, total),
                 query->comparison.is_normalized
                     ? SPAN("normalized")
                     : span_of(growth_text(before, total, before).text));
        return NULL;
    }
    put_part(status, COLOR_BOLD, text);
    if (!profile->unfiltered_totals.count)
        return NULL;
    TRY(arena_format(arena, &text, "(%s of all)",
                     share_text(total, profile->unfiltered_totals.items[query->event]).text));
    status->x -= GAP - 1;
    put_part(status, COLOR_PLAIN, text);
    return NULL;
}

static quern_error *put_view_choices(struct status *status)
{
    struct browser *browser = status->browser;
    const struct place *place = &browser->place;
    bool has_own_search =
        current_view(browser)->search != VIEW_FUNCTIONS || place->view == VIEW_FUNCTIONS;
    if (place->view == VIEW_FUNCTIONS && place->by == BY_FUNCTION &&
        place->within_kind != BY_FUNCTION)
        TRY(put_choice(status, "in",
                       place->within.size ? span_base_name(place->within) : UNKNOWN_NAME));
    return has_own_search && has_search(browser) && !browser->is_typing
               ? put_choice(status, "search", bytes_span(&current_search(browser)->text))
               : NULL;
}

/// They get what room the last row has left.
static quern_error *put_inputs(struct status *status)
{
    enum { LEAST_ROOM = 12 };
    const struct comparison *whole = &status->browser->session->whole->comparison;
    struct arena *arena = &status->browser->frame;
    struct span text, base;
    TRY(inputs_text(whole->sides[NEW], arena, &text));
    if (whole->sides[BASE]) {
        TRY(inputs_text(whole->sides[BASE], arena, &base));
        TRY(arena_format(arena, &text, "%s → %s", base.data, text.data));
    }
    int room = status->area.width - 2 - status->x;
    if (status->left_out) {
        TRY(arena_format(arena, &text, " and %zu more", status->left_out));
        room = status->area.width;
    } else if ((int)utf8_width(text) > room && room >= LEAST_ROOM) {
        TRY(arena_format(arena, &text, "…%s", utf8_tail(text, (size_t)room - 1).data));
    }
    int width = (int)utf8_width(text);
    if (width <= room)
        screen_put(&status->browser->screen, status->area.width - 1 - width,
                   status->area.y + status->row, width, (struct look){COLOR_DIM}, text);
    return NULL;
}

quern_error *draw_status(struct browser *browser, struct area *area)
{
    const struct session *session = browser->session;
    struct status status = {browser, *area};
    TRY(put_total(&status));
    for (enum side_id side = BASE; side <= NEW; side++) {
        const quern_profile *profile = session->whole->comparison.sides[side];
        if (profile && profile->origin.time_ranges && (side == NEW || session->keeps_base_time))
            TRY(put_choice(&status, side == NEW ? "time" : "base time",
                           profile_text(profile, profile->origin.time_ranges)));
    }
    for (size_t i = 0; i < session->steps.count; i++)
        if (step_is_in_force(session, &session->steps.items[i]))
            TRY(put_step(&status, &session->steps.items[i]));
    TRY(put_view_choices(&status));
    TRY(put_inputs(&status));
    area->y += status.row + 1;
    area->height -= status.row + 1;
    return NULL;
}
