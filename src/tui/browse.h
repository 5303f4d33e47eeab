// The terminal browser. A view is a file behind the table of operations in browser.h.
#pragma once

#include "io/source.h"
#include "render/hints.h"
#include "tui/session.h"

enum view_id {
    VIEW_FUNCTIONS,
    VIEW_CALLS,
    VIEW_SOURCE,
    VIEW_INSTRUCTIONS,
    VIEW_TREE,
    VIEW_FLAME,
    VIEW_TIMELINE,
    VIEW_COUNT,
};

struct browse_settings {
    struct sources *sources;
    const struct hints *hints;
    bool has_color;
};

/// What was on the screen last. The session holds the rest.
struct last_view {
    bool is_wanted; ///< The user asked for its command.
    enum view_id view;
    enum breakdown_kind by;
    bool by_inclusive, reverse, inverted;
    const char *function; ///< Its name, which lasts as long as the session; or NULL.
};

/// What browse() needs of a query that the session then selects from.
static inline struct needs needs_of_browser(bool can_reload)
{
    return (struct needs){DETAIL_INSTRUCTIONS, .labels = true, .timeline = TIMELINE_IF_ANY,
                          .selects_later = true, .spares_addresses = can_reload};
}

/// Takes over the terminal on standard output until the user quits.
MUST_USE quern_error *browse(struct session *session, const struct browse_settings *settings,
                             struct last_view *last);
