// A comparison as a table, JSON or Markdown. Each shows the first `shown` rows.
#pragma once

#include "analysis/compare/diff.h"
#include "analysis/views/report.h"
#include "render/text/terminal.h"

struct diff_view {
    const struct diff *diff;
    const struct verdict *verdict;
    size_t shown;
    struct event_list events; ///< For JSON.
    bool has_size_limit;      ///< For Markdown.
};

MUST_USE quern_error *diff_print(const struct diff_view *view, const struct terminal *terminal,
                                 struct output *output);
void diff_write_json(const struct diff_view *view, struct output *output);
MUST_USE quern_error *diff_write_markdown(const struct diff_view *view, struct output *output);

// What they share.

/// A row's value on one side, with its mark; "-" where the function is absent.
struct numeral diff_cell(const struct diff *diff, const struct diff_row *row, enum side_id side,
                         enum metric metric);
struct numeral diff_change_cell(const struct diff *diff, const struct diff_row *row,
                                enum metric metric);
/// "new", "vanished" or "".
const char *diff_row_status(const struct diff_row *row);
/// What follows the subject: "grew by 6.00%, from 100 to 106, over the limit of 2%".
MUST_USE quern_error *gate_text(const struct diff_view *view, const struct gate *gate,
                                struct arena *arena, struct span *text);
