// A comparison as a table.
#pragma once

#include "analysis/compare/diff_view.h"
#include "render/text/terminal.h"

MUST_USE quern_error *diff_print(const struct diff_view *view, const struct terminal *terminal,
                                 struct output *output);

// What the table shares with Markdown.

/// A row's value on one side, with its mark; "-" where the function is absent.
struct numeral diff_cell(const struct diff *diff, const struct diff_row *row, enum side_id side,
                         enum metric metric);
struct numeral diff_change_cell(const struct diff *diff, const struct diff_row *row,
                                enum metric metric);
/// "new", "vanished" or "".
const char *diff_row_status(const struct diff_row *row);
/// The change of the self cost, as a share of the base's total or of the row's own base.
struct numeral diff_growth_cell(const struct diff *diff, const struct diff_row *row,
                                bool is_of_total);
/// With runs, only self costs are tested, and so only those are shown.
bool diff_shows_metric(const struct diff *diff, enum metric metric);
/// With runs: how many rows really changed, and how many could have been told to, as sentences.
MUST_USE quern_error *diff_runs_summary(const struct diff *diff, struct arena *arena,
                                        struct span *text);
