// The state of the source and of the instructions, which code.c builds and code_keys.c moves in.
#pragma once

#include "render/text/code_cells.h"
#include "tui/list.h"

struct code {
    struct code_rows rows;
    bool is_made;
    struct warnings warnings;
    index_array hot; ///< The rows with a cost: the hottest line, and then all by their costs.
    size_t edition;  ///< Of the search.
    struct list list;
    struct cost_style costs;
    struct code_style style;
};

static inline struct code *state_of(const struct browser *browser)
{
    return browser->states[browser->place.view];
}

static inline const struct code_row *cursor_row(const struct browser *browser)
{
    const struct code *state = state_of(browser);
    return &state->rows.list.items[state->list.cursor];
}

/// Where the cursor's row jumps to, or 0.
static inline uint64_t target_of(const struct browser *browser)
{
    const struct code_row *row = cursor_row(browser);
    return row->kind == ROW_JUMP ? row->entry->jump.target.address : row->target;
}

/// Goes to a match of the search: the next, with a `step` of -1 the one before, and with 0 the
/// first from the cursor on.
MUST_USE quern_error *find_match(struct browser *browser, int step);

extern const struct binding code_keys[];
