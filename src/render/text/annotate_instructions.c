#include <inttypes.h>

#include "render/quantity.h"
#include "render/text/annotate.h"
#include "render/text/heading.h"

struct code_listing {
    struct annotation *annotation;
    struct table table;
    struct code_set set;
    const struct function_code *code;
    size_t next_instruction;
    struct position line; ///< The last that was shown.
};

static void code_listing_free(struct code_listing *page)
{
    table_free(&page->table);
    code_set_free(&page->set);
}

/// Shows what never ran before `address`, but not the middle of a long stretch.
static void add_idle_instructions(struct code_listing *page, uint64_t address)
{
    const struct instruction *instructions = page->code->instructions.items;
    size_t first = page->next_instruction, end = first, context = page->annotation->context;
    while (end < page->code->instructions.count && instructions[end].address < address)
        end++;
    for (size_t i = first; i < end; i++) {
        if (i - first < context || end - i <= context) {
            table_skip(&page->table, 2);
            table_cell(&page->table, COLOR_DIM, "0x%" PRIx64, instructions[i].address);
            table_cell(&page->table, COLOR_DIM, "  %s", instructions[i].text.data);
        } else if (i - first == context) {
            annotation_gap(&page->table);
        }
    }
    page->next_instruction = end;
}

static quern_error *add_source_line(struct code_listing *page, struct position site)
{
    if (!site.line || (site.line == page->line.line && site.file == page->line.file))
        return NULL;
    page->line = site;
    struct source source;
    TRY(find_source(page->annotation->finder, site.file, site.line, &source));
    struct span file = span_base_name(profile_text(page->annotation->calls->profile, site.file));
    struct span text =
        site.line <= source.line_count ? span_trim_start(source.lines[site.line - 1]) : SPAN("");
    table_skip(&page->table, 3);
    table_cell(&page->table, COLOR_GOOD, "%s:%" PRIu32 "%s%s", file.size ? file.data : "???",
               site.line, text.size ? "  " : "", text.data);
    return NULL;
}

static void add_instruction(struct code_listing *page, const struct listing_entry *entry,
                            int64_t function_cost)
{
    const struct annotation *annotation = page->annotation;
    int64_t cost = entry->kind == ENTRY_SELF ? entry->costs[annotation->event] : 0;
    const struct instruction *instruction =
        page->next_instruction < page->code->instructions.count
            ? &page->code->instructions.items[page->next_instruction]
            : NULL;
    bool has_text = instruction && instruction->address == entry->site.address;
    page->next_instruction += has_text;
    table_cost(&page->table, annotation->calls->profile, annotation->event, cost,
               self_mark(annotation->calls->profile));
    table_cell(&page->table, COLOR_DIM, "0x%" PRIx64, entry->site.address);
    table_cell(&page->table, color_of_share(cost, function_cost), "%s%s", has_text ? "  " : "",
               has_text ? instruction->text.data : "");
}

static void add_jump(struct code_listing *page, const struct listing_entry *entry,
                     uint32_t function)
{
    const struct jump *jump = &entry->jump;
    bool leaves = entry->function != function;
    table_skip(&page->table, 3);
    struct span lead = SPAN("");
    page->table.fault =
        error_first(page->table.fault,
                    arena_format(&page->table.text, &lead, "    ↳ 0x%" PRIx64 ": taken %s of %s%s",
                                 jump->target.address, count_text(jump->taken).text,
                                 count_text(jump->executed).text, leaves ? ", into " : ""));
    table_function(&page->table, COLOR_NAME, lead,
                   leaves ? function_name(page->annotation->calls->profile, entry->function)
                          : SPAN(""));
}

quern_error *annotate_instructions(struct annotation *annotation, struct listing *listing)
{
    SCOPED(code_listing_free) struct code_listing page = {annotation};
    const struct breakdown_row *row = call_graph_row(annotation->calls, listing->function);
    int64_t function_cost = row->self[annotation->event];
    // An inlined function may lie in too many places to run objdump for each.
    page.set.skips_symbols = row->inlined;
    TRY(array_push(&page.set.functions, (struct function_code){row}));
    page.code = page.set.functions.items;
    TRY(find_code(annotation->finder, &page.set));
    TRY(fit_listing(&page.set, 0, annotation->calls, listing));
    annotation_columns(&page.table, "Address");
    for (size_t i = 0; i < listing->entries.count; i++) {
        const struct listing_entry *entry = &listing->entries.items[i];
        if (!i || entry->kind == ENTRY_SELF || entry->site.address != entry[-1].site.address) {
            add_idle_instructions(&page, entry->site.address);
            TRY(add_source_line(&page, entry->site));
            add_instruction(&page, entry, function_cost);
        }
        if (entry->kind == ENTRY_CALL)
            annotation_call(annotation, &page.table, entry, 4);
        if (entry->kind == ENTRY_JUMP)
            add_jump(&page, entry, listing->function);
    }
    add_idle_instructions(&page, UINT64_MAX);
    annotation_title(annotation, listing->function);
    output_char(annotation->output, '\n');
    return table_print(&page.table, annotation->terminal, annotation->output);
}
