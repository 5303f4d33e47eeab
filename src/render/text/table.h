// An aligned table of text that fits a terminal. Add the columns, then the cells row by row.
#pragma once

#include "base/arena.h"
#include "model/inlined.h"
#include "render/text/terminal.h"

enum { COLUMN_GAP = 2 };

enum alignment {
    ALIGN_RIGHT,
    ALIGN_LEFT,
    ALIGN_CODE,  ///< Left, last, and cut at the end to fit.
    ALIGN_NAME,  ///< Left, and shortened in the middle to fit.
    ALIGN_PLACE, ///< Likewise, but gives way to names, and goes where there is no room.
};

struct table_column {
    struct span title;
    enum alignment alignment;
    size_t width;
    size_t wanted_width; ///< Before it was narrowed to fit.
    bool is_used;        ///< Some cell has text. Other columns are left out.
};

struct table_cell {
    struct span text;
    enum color color;
    uint32_t function_size; ///< So many bytes at the end are a function's name.
};

/// The first failure is kept for table_print(), so that filling a table needs no checks.
struct table {
    ARRAY(struct table_column) columns;
    ARRAY(struct table_cell) cells;
    struct arena text;
    quern_error *fault;
};

#define SCOPED_TABLE(name) SCOPED(table_free) struct table name = {0}

static inline void table_try(struct table *table, quern_error *error)
{
    table->fault = error_first(table->fault, error);
}

PRINTF_LIKE(3, 4)
void table_column(struct table *table, enum alignment alignment, const char *format, ...);
/// The last column is at least so wide, and stays even if it is empty.
void table_widen_last(struct table *table, size_t width);
/// `text` has to last until the table is printed.
void table_span(struct table *table, enum color color, struct span text);
PRINTF_LIKE(3, 4) void table_cell(struct table *table, enum color color, const char *format, ...);
/// A function's name after `lead`. The name has to last until the table is printed.
void table_function(struct table *table, enum color color, struct span lead, struct span name);
/// For a column with the title "Inlined".
void table_inlined(struct table *table, enum inlined inlined);
/// Empty cells: so many, or as many as the row still lacks.
void table_skip(struct table *table, size_t count);
void table_end_row(struct table *table);
/// A file or an object: whole through a pipe, and on a terminal its last part.
void table_path(struct table *table, const struct terminal *terminal, struct span path);

/// Settles the widths of the columns, and shortens the names to them. With a `width` of 0 all fits.
MUST_USE quern_error *table_lay_out(struct table *table, size_t width);
/// Starts with the titles, unless all are empty.
MUST_USE quern_error *table_print(struct table *table, const struct terminal *terminal,
                                  struct output *output);
void table_free(struct table *table);
