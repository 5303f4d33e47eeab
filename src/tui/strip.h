// The cost over time, with a column for each slice, and the range that is chosen of it.
#pragma once

#include "analysis/views/slices.h"
#include "tui/browser.h"

struct strip {
    struct interval window; ///< The part of the time that is shown; empty for all.
    struct slicing slicing;
    struct slices slices;  ///< Of all time, whatever the range.
    struct slices threads; ///< The same for each of the hottest threads, on demand.
    size_t filterings;     ///< The session's, when they were made.
    int left, scale;       ///< The first column, and the columns of one slice.
    int row;               ///< Where the last frame had it on a single row, or 0.
    int anchor;            ///< The slice on which the mouse went down, plus one.
};

MUST_USE quern_error *strip_prepare(struct browser *browser);
void strip_free(struct strip *strip);
/// Makes `threads`, if the profile has several.
MUST_USE quern_error *strip_need_threads(struct browser *browser);

/// `largest` fills all rows of the area.
void draw_track(struct browser *browser, const struct slice_track *track, int64_t largest, int y,
                int height);
int64_t largest_of_track(const struct slices *slices, const struct slice_track *track);
/// On one row, above any view.
void draw_strip(struct browser *browser, int y);
/// The first slice of the range and the one after its last; all of them without a range.
void strip_range(const struct browser *browser, int *first, int *end);

/// Whether the key moves the range just now.
bool strip_takes_key(const struct browser *browser, int key);
MUST_USE quern_error *strip_move_range(struct browser *browser, int key);
/// Dragging over the slices chooses them.
MUST_USE quern_error *strip_drag(struct browser *browser, struct press press);
