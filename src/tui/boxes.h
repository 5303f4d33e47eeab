// The call tree with a cursor, a zoom and a search, which the tree and the flame graph share.
#pragma once

#include "analysis/views/call_tree.h"
#include "tui/browser.h"

struct boxes {
    bool reverse, inverted;
    struct stack_tree stacks;
    struct call_tree tree; ///< Empty until it is made.
    // By box. The children of a box start right after it, and each ends where the next starts.
    uint32_t *parent, *end;
    bool *is_open;
    uint32_t cursor, zoom;
    /// The functions from the root to those two, by which they are found in a new tree.
    index_array cursor_path, zoom_path;

    size_t edition;    ///< Of the search.
    bool *is_match;    ///< By function; NULL without a search.
    index_array found; ///< The outermost boxes that match, the widest first.
    struct shown_cost matched;
    struct arena arena;
};

MUST_USE quern_error *boxes_prepare(struct browser *browser);
/// Frees the tree, and keeps the paths.
void boxes_forget(struct boxes *boxes);
void boxes_free(struct boxes *boxes);

static inline bool box_holds(const struct boxes *boxes, uint32_t outer, uint32_t box)
{
    return box >= outer && box < boxes->end[outer];
}

static inline bool box_matches(const struct boxes *boxes, uint32_t box)
{
    return box && boxes->is_match && boxes->is_match[boxes->tree.boxes.items[box].function];
}

/// "all" for the root.
struct span box_name(const struct browser *browser, uint32_t box);
struct shown_cost box_cost(const struct boxes *boxes, struct weights weights);

/// Selects the box's function, and leaves a zoom that does not hold it.
MUST_USE quern_error *boxes_go(struct browser *browser, uint32_t box);
MUST_USE quern_error *boxes_zoom(struct boxes *boxes, uint32_t box);
MUST_USE quern_error *boxes_point(struct browser *browser, struct pointed *pointed);
/// Says what the search matches, above the view.
MUST_USE quern_error *draw_matches(struct browser *browser, struct area *area);

// Acts, and when they apply.

MUST_USE quern_error *boxes_reverse(struct browser *browser, int key);
MUST_USE quern_error *boxes_next_match(struct browser *browser, int key);
bool has_boxes(const struct browser *browser);
bool has_matches(const struct browser *browser);
bool is_zoomed(const struct browser *browser);
