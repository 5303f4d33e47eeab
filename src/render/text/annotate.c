#include "render/text/annotate.h"

#include "model/events.h"
#include "render/quantity.h"

static quern_error *print_title(const struct code_style *style, const struct diff_row *function,
                                const struct terminal *terminal, struct output *output)
{
    SCOPED_ARENA(scratch);
    const struct breakdown_row *named = diff_row_name(function);
    struct span phrase;
    print_function_name(output, terminal, COLOR_BOLD, named->name);
    output_char(output, '\n');
    for (const struct cost_style *cost = style->costs; cost < style->costs + style->cost_count;
         cost++) {
        bool names_object = cost == style->costs && named->object.size;
        TRY(row_phrase(cost, function, &scratch, &phrase));
        if (style->cost_count > 1)
            TRY(arena_format(&scratch, &phrase, "%s: %s",
                             event_name(cost->sides[NEW], cost->event).data, phrase.data));
        print_paragraph(output, terminal, COLOR_PLAIN, "%s%s%s", phrase.data,
                        names_object ? ", in " : "",
                        names_object ? span_base_name(named->object).data : "");
    }
    return NULL;
}

static void print_file_title(const quern_profile *profile, const struct code_row *row,
                             const struct terminal *terminal, struct output *output)
{
    output_text(output, row->site.file && row->entry->is_inlined ? "inlined from " : "");
    print_colored(output, terminal, COLOR_BOLD, code_file_name(profile, row));
    output_format(output, "%s\n", code_file_status(row));
}

static quern_error *print_folded(const folded_files *folded, const struct code_style *style,
                                 const struct terminal *terminal, struct output *output)
{
    SCOPED_TABLE(table);
    code_cost_columns(&table, style);
    table_column(&table, ALIGN_RIGHT, "Lines");
    table_column(&table, ALIGN_NAME, "%s", "");
    for (const struct folded_file *file = folded->items; file < folded->items + folded->count;
         file++) {
        for (const struct cost_style *cost = style->costs; cost < style->costs + style->cost_count;
             cost++)
            cost_cells(&table, cost,
                       (struct shown_cost){
                           {file->costs[BASE][cost->event], file->costs[NEW][cost->event]}});
        table_cell(&table, COLOR_DIM, "%s", count_text((int64_t)file->lines).text);
        table_path(&table, terminal, profile_text(style->costs->sides[NEW], file->file));
    }
    output_text(output, "\ncheap inlined lines, folded\n");
    return table_print(&table, terminal, output);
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
    if (!function.sides[NEW])
        print_paragraph(output, terminal, COLOR_DIM,
                        "It has vanished, so there is no code to show.");
    return rows->folded.count ? print_folded(&rows->folded, style, terminal, output) : NULL;
}
