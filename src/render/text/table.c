#include "render/text/table.h"

#include "base/utf8.h"
#include "render/text/markdown.h"
#include "symbols/name_labels.h"

enum {
    NARROWEST_NAME = 16,
    COMFORTABLE_NAME = 36,
    NARROWEST_PLACE = 10,
    COMFORTABLE_PLACE = 24,
    /// Through a pipe, longer text pushes the rest of its own row aside instead of every row's.
    WIDEST_PADDING = 60,
};

void table_column(struct table *table, enum alignment alignment, const char *format, ...)
{
    struct table_column column = {.title = SPAN(""), .alignment = alignment};
    va_list arguments;
    va_start(arguments, format);
    table_try(table, arena_format_list(&table->text, &column.title, format, arguments));
    va_end(arguments);
    table_try(table, array_push(&table->columns, column));
}

void table_widen_last(struct table *table, size_t width)
{
    if (table->fault)
        return;
    array_last(&table->columns).width = width;
    array_last(&table->columns).is_used = true;
}

void table_span(struct table *table, enum color color, struct span text)
{
    struct table_cell cell = {.text = text, .color = color};
    table_try(table, array_push(&table->cells, cell));
}

void table_cell(struct table *table, enum color color, const char *format, ...)
{
    struct span text = SPAN("");
    va_list arguments;
    va_start(arguments, format);
    table_try(table, arena_format_list(&table->text, &text, format, arguments));
    va_end(arguments);
    table_span(table, color, text);
}

static quern_error *join(struct table *table, struct span lead, struct span name, struct span *text)
{
    char *joined;
    *text = name;
    if (!lead.size)
        return NULL;
    TRY(arena_new(&table->text, &joined, lead.size + name.size));
    *text =
        span_between(joined, mempcpy(mempcpy(joined, lead.data, lead.size), name.data, name.size));
    return NULL;
}

void table_function(struct table *table, enum color color, struct span lead, struct span name)
{
    struct table_cell cell = {name, color, (uint32_t)name.size};
    table_try(table, join(table, lead, name, &cell.text));
    table_try(table, array_push(&table->cells, cell));
}

void table_inlined(struct table *table, enum inlined inlined)
{
    table_span(table, COLOR_DIM,
               inlined == INLINED_ALWAYS   ? SPAN("yes")
               : inlined == INLINED_PARTLY ? SPAN("partly")
                                           : SPAN(""));
}

void table_skip(struct table *table, size_t count)
{
    while (count--)
        table_span(table, COLOR_PLAIN, SPAN(""));
}

void table_end_row(struct table *table)
{
    while (!table->fault && table->cells.count % table->columns.count)
        table_skip(table, 1);
}

void table_path(struct table *table, const struct terminal *terminal, struct span path)
{
    table_span(table, COLOR_DIM, terminal->width ? span_base_name(path) : path);
}

static void measure(struct table *table, bool has_limit)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        struct table_column *column = &table->columns.items[i % table->columns.count];
        size_t width = utf8_width(table->cells.items[i].text);
        column->is_used |= width > 0;
        if (has_limit || width <= WIDEST_PADDING)
            column->width = MAX(column->width, width);
    }
    for (size_t i = 0; i < table->columns.count; i++) {
        struct table_column *column = &table->columns.items[i];
        column->wanted_width = column->width = MAX(column->width, utf8_width(column->title));
    }
}

static size_t excess(const struct table *table, size_t room)
{
    size_t width = 0;
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].is_used)
            width += table->columns.items[i].width + COLUMN_GAP;
    return width > room + COLUMN_GAP ? width - room - COLUMN_GAP : 0;
}

/// Narrows columns of one kind, the last first, as far as needed but not below `floor`.
static void narrow(struct table *table, size_t room, enum alignment alignment, size_t floor)
{
    for (size_t i = table->columns.count; i--;) {
        struct table_column *column = &table->columns.items[i];
        if (column->alignment == alignment && column->is_used && column->width > floor)
            column->width -= MIN(excess(table, room), column->width - floor);
    }
}

static size_t least_excess(const struct table *table, size_t room)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct table_column *column = &table->columns.items[i];
        size_t floor = column->alignment == ALIGN_NAME ? COMFORTABLE_NAME : NARROWEST_PLACE;
        if (column->is_used && column->alignment >= ALIGN_NAME && column->width > floor)
            room += column->width - floor;
    }
    return excess(table, room);
}

static void fit(struct table *table, size_t room)
{
    for (size_t i = table->columns.count; i-- && least_excess(table, room);)
        table->columns.items[i].is_used &= table->columns.items[i].alignment != ALIGN_PLACE;
    narrow(table, room, ALIGN_PLACE, COMFORTABLE_PLACE);
    narrow(table, room, ALIGN_NAME, COMFORTABLE_NAME + COMFORTABLE_PLACE);
    narrow(table, room, ALIGN_PLACE, NARROWEST_PLACE);
    narrow(table, room, ALIGN_NAME, NARROWEST_NAME);
    narrow(table, room, ALIGN_CODE, NARROWEST_NAME);
}

/// Shortens the names of all cells together, so that no two look alike.
static quern_error *fit_names(struct table *table)
{
    SCOPED_ARRAY(struct name_label) labels = {0};
    for (size_t i = 0; i < table->cells.count; i++) {
        struct table_cell cell = table->cells.items[i];
        if (!cell.function_size)
            continue;
        struct span lead = span_first(cell.text, cell.text.size - cell.function_size);
        size_t width = table->columns.items[i % table->columns.count].width;
        size_t room = width - MIN(utf8_width(lead), width);
        TRY(array_push(&labels, (struct name_label){span_from(cell.text, lead.size),
                                                    MAX(room, MIN(width, NARROWEST_NAME / 2))}));
    }
    TRY(name_labels_fit(labels.items, labels.count, &table->text));
    for (size_t i = 0, next = 0; next < labels.count; i++) {
        struct table_cell *cell = &table->cells.items[i];
        if (!cell->function_size)
            continue;
        struct span lead = span_first(cell->text, cell->text.size - cell->function_size);
        struct span label = labels.items[next++].text;
        size_t width = table->columns.items[i % table->columns.count].width;
        TRY(join(table, utf8_head(lead, width - utf8_width(label)), label, &cell->text));
    }
    return NULL;
}

/// Returns the columns that it filled.
static size_t print_cell(const struct table_column *column, struct table_cell cell,
                         const struct terminal *terminal, struct output *output)
{
    if (!terminal->width || utf8_width(cell.text) <= column->width)
        return print_shortened(output, terminal, cell.color, cell.text, 0);
    if (column->alignment != ALIGN_CODE)
        return print_shortened(output, terminal, cell.color, cell.text, column->width);
    print_colored(output, terminal, cell.color, utf8_head(cell.text, column->width - 1));
    print_colored(output, terminal, COLOR_DIM, SPAN("…"));
    return column->width;
}

/// Prints the titles if `cells` is NULL.
static void print_row(const struct table *table, const struct table_cell *cells,
                      const struct terminal *terminal, struct output *output)
{
    size_t blanks = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct table_column *column = &table->columns.items[i];
        struct table_cell cell =
            cells ? cells[i] : (struct table_cell){column->title, COLOR_BOLD, 0};
        if (!column->is_used)
            continue;
        size_t padding = column->width - MIN(utf8_width(cell.text), column->width);
        blanks += column->alignment == ALIGN_RIGHT ? padding : 0;
        if (cell.text.size) {
            output_repeat(output, " ", blanks);
            size_t filled = print_cell(column, cell, terminal, output);
            padding = column->width - MIN(filled, column->width);
            blanks = 0;
        }
        blanks += COLUMN_GAP + (column->alignment == ALIGN_RIGHT ? 0 : padding);
    }
    output_char(output, '\n');
}

static void print_markdown_row(const struct table *table, const struct table_cell *cells,
                               struct output *output)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct table_column *column = &table->columns.items[i];
        struct table_cell cell = cells ? cells[i] : (struct table_cell){column->title};
        bool is_code =
            cells && cell.text.size && (cell.function_size || column->alignment == ALIGN_PLACE);
        if (!column->is_used)
            continue;
        output_text(output, "| ");
        (is_code ? markdown_code : markdown_text)(output, cell.text);
        output_char(output, ' ');
    }
    output_text(output, "|\n");
}

static void print_markdown_table(const struct table *table, struct output *output)
{
    print_markdown_row(table, NULL, output);
    for (const struct table_column *column = table->columns.items;
         column <= &array_last(&table->columns); column++)
        output_text(output, !column->is_used                   ? ""
                            : column->alignment == ALIGN_RIGHT ? "|--:"
                                                               : "|:--");
    output_text(output, "|\n");
    for (size_t first = 0; first < table->cells.count; first += table->columns.count)
        print_markdown_row(table, table->cells.items + first, output);
}

/// Markdown has no table without titles, so the first cell of each row leads an item of a list.
static void print_markdown_list(const struct table *table, struct output *output)
{
    for (size_t i = 0, column = 0; i < table->cells.count; i++, column++) {
        struct span text = table->cells.items[i].text;
        column = column < table->columns.count ? column : 0;
        output_text(output, !column ? "-" : column > 1 && text.size ? "," : "");
        output_text(output, !text.size ? "" : column ? " " : " **");
        markdown_text(output, text);
        output_text(output, !column && text.size                 ? ":**"
                            : column + 1 == table->columns.count ? "\n"
                                                                 : "");
    }
}

quern_error *table_lay_out(struct table *table, size_t width)
{
    quern_error *fault = table->fault;
    table->fault = NULL;
    TRY(fault);
    measure(table, width > 0);
    if (!width)
        return NULL;
    fit(table, width);
    return fit_names(table);
}

quern_error *table_print(struct table *table, const struct terminal *terminal,
                         struct output *output)
{
    TRY(table_lay_out(table, terminal->width));
    if (!table->cells.count)
        return NULL;
    bool has_titles = false;
    for (size_t i = 0; i < table->columns.count; i++)
        has_titles |= table->columns.items[i].title.size > 0;
    if (terminal->is_markdown) {
        (has_titles ? print_markdown_table : print_markdown_list)(table, output);
        return NULL;
    }
    if (has_titles)
        print_row(table, NULL, terminal, output);
    for (size_t first = 0; first < table->cells.count; first += table->columns.count)
        print_row(table, table->cells.items + first, terminal, output);
    return NULL;
}

void table_free(struct table *table)
{
    array_free(&table->columns);
    array_free(&table->cells);
    arena_free(&table->text);
    quern_error_free(table->fault);
}
