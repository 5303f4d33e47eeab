// Rows of source or instructions as the cells of a table.
#pragma once

#include "render/code_rows.h"
#include "render/text/cost_cells.h"

struct code_style {
    const struct compared_calls *calls;
    uint32_t function;
    const struct cost_style *costs; ///< One for each event that is shown.
    size_t cost_count;
    bool by_instruction;
    size_t skipped_columns; ///< At the left of the text.
};

/// The first of the columns, which hold the costs.
void code_cost_columns(struct table *table, const struct code_style *style);
void code_columns(struct table *table, const struct code_style *style);
void code_cells(struct table *table, const struct code_style *style, const struct code_row *row);
struct shown_cost cost_of_code(const struct code_row *row, size_t event);

/// For a ROW_FILE: the path, and what became of a file that is not shown, such as " (not found)".
struct span code_file_name(const quern_profile *profile, const struct code_row *row);
const char *code_file_status(const struct code_row *row);
