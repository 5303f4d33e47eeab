// Rows with a cursor, of which only those on the screen are ever made into cells.
#pragma once

#include "tui/tables.h"

enum { MOST_COLUMNS = 24 };

struct list_source {
    void (*columns)(struct browser *browser, struct table *table);
    void (*cells)(struct browser *browser, struct table *table, size_t row);
    /// The cursor passes over a row whose spot has the kind 0.
    struct spot (*spot)(const struct browser *browser, size_t row);
    /// A row that stays at the edge when it is scrolled out of sight, or SIZE_MAX. May be NULL.
    size_t (*pinned)(const struct browser *browser, size_t top);
    /// Called when the user has moved the cursor. May be NULL.
    quern_error *(*on_move)(struct browser *browser, size_t row);
};

struct list {
    const struct list_source *source;
    size_t count, cursor, top;
    bool is_placed;   ///< Else the next frame scrolls it as the place says.
    struct area rows; ///< On the last frame. The titles stand above.
    /// Columns only ever grow, so that scrolling does not shake them.
    size_t widths[MOST_COLUMNS];
    int edges[MOST_COLUMNS]; ///< Where each ended on the last frame.
    uint64_t titles;         ///< A hash: the widths hold only for the same columns.
};

/// For new rows. The cursor stays where it was, as far as it can.
void list_reset(struct list *list, const struct list_source *source, size_t count);
/// Puts the cursor on the place's spot. Returns false if no row has it.
bool list_find_spot(struct browser *browser, struct list *list);
/// Puts the cursor on a row, which becomes the place's spot.
void list_go(struct browser *browser, struct list *list, size_t row);
/// Likewise, and in the middle of the screen unless it is in sight already.
void list_jump(struct browser *browser, struct list *list, size_t row);

/// The act of the keys that move the cursor of the current list.
MUST_USE quern_error *list_move(struct browser *browser, int key);
bool has_rows(const struct browser *browser);
/// Selects a row, and opens the one that was selected already.
MUST_USE quern_error *list_click(struct browser *browser, struct press press);
/// The column whose title is there, or MOST_COLUMNS.
size_t list_title_at(const struct list *list, struct press press);

MUST_USE quern_error *list_draw(struct browser *browser, struct list *list, struct stage stage);
MUST_USE quern_error *list_counter(struct browser *browser, const struct list *list,
                                   struct span *text);
