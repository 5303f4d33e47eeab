#include "render/text/annotate.h"

#include "model/events.h"

static quern_error *print_title(const struct code_style *style, const struct diff_row *function,
                                const struct terminal *terminal, struct output *output)
{
    SCOPED_ARENA(scratch);
    const struct breakdown_row *named = diff_row_name(function);
    struct span phrase;
    TRY(row_phrase(style->costs, function, &scratch, &phrase));
    print_function_name(output, terminal, COLOR_BOLD, named->name);
    output_format(output, "\n%s%s", phrase.data, named->object.size ? ", in " : "");
    print_safely(output, span_base_name(named->object));
    output_char(output, '\n');
    return NULL;
}

static void print_file_title(const quern_profile *profile, const struct code_row *row,
                             const struct terminal *terminal, struct output *output)
{
    output_text(output, row->site.file && row->entry->is_inlined ? "inlined from " : "");
    print_colored(output, terminal, COLOR_BOLD, code_file_name(profile, row));
    output_format(output, "%s\n", code_file_status(row));
}

quern_error *annotate_print(const struct code_rows *rows, const struct code_style *style,
                            const struct terminal *terminal, struct output *output, bool *has_bound)
{
    const quern_profile *profile = style->costs->sides[NEW];
    struct diff_row function = compared_function(style->calls, style->function);
    *has_bound |= diff_row_name(&function)->is_bound;
    TRY(print_title(style, &function, terminal, output));
    for (size_t i = 0; i < rows->list.count;) {
        SCOPED_TABLE(table);
        output_char(output, '\n');
        if (rows->list.items[i].kind == ROW_FILE)
            print_file_title(profile, &rows->list.items[i++], terminal, output);
        code_columns(&table, style);
        for (; i < rows->list.count && rows->list.items[i].kind != ROW_FILE; i++) {
            const struct code_row *row = &rows->list.items[i];
            *has_bound |= row->kind == ROW_CALL &&
                          event_has_inclusive(profile, style->costs->event) &&
                          (row->entry->is_bound || row->entry->is_base_bound);
            code_cells(&table, style, row);
        }
        TRY(table_print(&table, terminal, output));
    }
    return NULL;
}
