// A comparison as a table.
#pragma once

#include "render/diff_view.h"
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
/// What follows the subject: "grew by 6.00%, from 100 to 106, over the limit of 2%".
MUST_USE quern_error *gate_text(const struct diff_view *view, const struct gate *gate,
                                struct arena *arena, struct span *text);
