// The state of the browser, and what a view is.
//
// For each key, browse.c runs its binding, lets the session and the view build what they lack, and
// draws the whole screen anew. ncurses sends only what changed.
#pragma once

#include "render/text/cost_cells.h"
#include "tui/browse.h"
#include "tui/screen.h"
#include "tui/search.h"

struct browser;

/// What tells a row from the others of its list, under any selection and in any order.
struct spot {
    uint64_t key;
    uint32_t function, line;
    int kind; ///< The view's own. 0 means no row.
};

/// Where the user is. The history is a list of these.
struct place {
    enum view_id view;
    uint32_t function; ///< The selected one, or NO_INDEX.
    bool is_chosen;    ///< By the user, and not for being the hottest.
    struct spot spot;
    int rows_above; ///< Of the spot, on the screen; or below 0 to put it in the middle.
    enum breakdown_kind by;
    enum breakdown_kind within_kind; ///< With `within`, only the functions of a file or an object.
    struct span within;
};

/// What is under the cursor. Text may be empty.
struct pointed {
    uint32_t function; ///< Or NO_INDEX.
    struct span name, file, object;
    uint32_t line;
    bool can_filter;     ///< By its name.
    struct span figures; ///< In words.
    struct span counter; ///< Such as "3 of 120".
};

struct binding {
    int keys[4];
    const char *shown; ///< Its keys, for people.
    const char *hint;  ///< For the bottom line; NULL for a key that only the help lists.
    const char *help;  ///< NULL for a key that another line of the help covers.
    quern_error *(*act)(struct browser *browser, int key);
    bool (*applies)(const struct browser *browser); ///< NULL for always.
};

/// The room of a view. A long name may cover its last rows, from which the cursor has to keep.
struct stage {
    struct area area;
    int covered;
};

struct view {
    const char *title;
    size_t state_size;
    bool selects; ///< The function under its cursor is the selected one.
    /// Why the profile has no such view, or NULL. Members that a view does not need are NULL.
    const char *(*lack)(const struct browser *browser);
    enum detail (*detail)(const struct browser *browser);
    /// Builds what it lacks, and follows the place if the browser `has_moved`.
    quern_error *(*prepare)(struct browser *browser);
    void (*forget)(void *state); ///< Frees what it has built.
    quern_error *(*point)(struct browser *browser, struct pointed *pointed);
    quern_error *(*draw)(struct browser *browser, struct stage stage);
    quern_error *(*click)(struct browser *browser, struct press press);
    enum view_id search;        ///< The view whose search it has.
    const struct binding *keys; ///< Up to one without an act.
};

extern const struct view functions_view, calls_view, source_view, instructions_view, tree_view,
    flame_view, timeline_view;
extern const struct view *const views[VIEW_COUNT];

struct browser {
    struct session *session;
    const struct browse_settings *settings;
    struct screen screen;
    bool has_calls, has_threads;

    struct place place;
    ARRAY(struct place) history;
    bool has_moved;    ///< The place or the selection has changed since the view was prepared.
    struct list *list; ///< The current view's, once it is prepared; NULL if it has none.
    void *states[VIEW_COUNT];
    struct boxes *boxes; ///< Of the tree and the flame graph.
    struct strip *strip;
    struct popup *popup;
    struct search searches[VIEW_COUNT];
    bool is_typing;
    enum metric sort; ///< Of the functions.
    bool shows_costs; ///< Instead of shares, where there is no room for both.

    struct pointed pointed;
    quern_error *failure; ///< Why the view is not there.
    byte_array message;   ///< Until the next key.
    struct arena frame;   ///< Until the next frame.
    bool has_drawn;       ///< The first frame leaves out what can follow a moment later.
    bool quits, wants_command;
};

static inline const struct view *current_view(const struct browser *browser)
{
    return views[browser->place.view];
}

static inline const struct query *shown_query(const struct browser *browser)
{
    return browser->session->shown;
}

static inline struct search *current_search(struct browser *browser)
{
    return &browser->searches[current_view(browser)->search];
}

// browse.c

/// Brings the session, the view and `pointed` up to date. A view's error becomes `failure`.
MUST_USE quern_error *browser_prepare(struct browser *browser);
MUST_USE PRINTF_LIKE(2, 3) quern_error *browser_say(struct browser *browser, const char *format,
                                                    ...);

// places.c

/// The current place in another view, with another function selected.
struct place place_in(const struct browser *browser, enum view_id view, uint32_t function);
/// Remembers the current place, and goes there if the profile has that view.
MUST_USE quern_error *browser_go(struct browser *browser, struct place place);
MUST_USE quern_error *browser_switch(struct browser *browser, enum view_id view);
MUST_USE quern_error *browser_back(struct browser *browser, int key);
/// Goes to the first view that tells more of a function.
MUST_USE quern_error *browser_open(struct browser *browser, uint32_t function);
void browser_choose(struct browser *browser, uint32_t function);
const char *view_lack(const struct browser *browser, enum view_id view);
const char *lack_of_calls(const struct browser *browser);
bool has_history(const struct browser *browser);
/// Fills in the function, its name and its place.
void point_at_row(struct pointed *pointed, uint32_t function, const struct breakdown_row *row);
/// Likewise with its figures, once the session has its calls.
MUST_USE quern_error *point_at_function(struct browser *browser, uint32_t function,
                                        struct pointed *pointed);

// calls.c

/// The hottest callers and callees side by side, once the session has its calls.
MUST_USE quern_error *draw_neighbours(struct browser *browser, uint32_t function, struct area area);

// keys.c

/// Those of every view, and those of the menu of filters.
extern const struct binding general_keys[], filter_keys[];
const struct binding *find_binding(const struct browser *browser, const struct binding *keys,
                                   int key);
MUST_USE quern_error *browser_press(struct browser *browser, struct press press);
MUST_USE quern_error *start_search(struct browser *browser, int key);
/// How far a key moves a cursor among `count` rows, of which `height` are in sight; else 0.
int64_t rows_of_key(int key, int height, int64_t count);
bool has_search(const struct browser *browser);

// choices.c

MUST_USE quern_error *next_event(struct browser *browser, int key);
MUST_USE quern_error *list_events(struct browser *browser, int key);
MUST_USE quern_error *next_thread(struct browser *browser, int key);
MUST_USE quern_error *list_filters(struct browser *browser, int key);

// frame.c and status.c

MUST_USE quern_error *draw_frame(struct browser *browser);
/// Takes its rows off the top of the area.
MUST_USE quern_error *draw_status(struct browser *browser, struct area *area);
/// The view whose tab is in this column, or VIEW_COUNT.
enum view_id tab_at(const struct browser *browser, int x);

// words.c

/// Takes a line of at most `width` columns off `rest`, at a blank if one is near.
struct span take_line(struct span *rest, int width);
/// A sentence in place of a view's rows.
void draw_notice(struct browser *browser, struct area area, struct span text);
/// Likewise for a selected function that the view has nothing of.
MUST_USE quern_error *draw_absence(struct browser *browser, struct area area);
/// Each takes its rows off the top of the area.
void draw_remark(struct browser *browser, struct area *area, struct span text);
MUST_USE quern_error *draw_function_heading(struct browser *browser, struct area *area);
