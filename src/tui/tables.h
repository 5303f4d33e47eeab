// The tables of render/text/ on the screen.
#pragma once

#include "tui/browser.h"

/// For table_path(), which then gives the last part of a path.
extern const struct terminal any_terminal;

/// How to show so many costs in `room` columns: as much as fits.
struct cost_style fitting_style(const struct browser *browser, int room, int costs);

MUST_USE quern_error *lay_out_table(struct table *table, struct area area);
/// Draws the titles if `cells` is NULL. `edges`, unless it is NULL, gets the end of each column.
void draw_row(const struct screen *screen, const struct table *table,
              const struct table_cell *cells, struct area line, bool is_selected, int *edges);
/// Lays it out and draws as much as fits, without a cursor.
MUST_USE quern_error *draw_table(struct browser *browser, struct table *table, struct area area);
