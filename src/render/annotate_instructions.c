#include <inttypes.h>

#include "io/disassembly.h"
#include "render/annotate.h"
#include "render/heading.h"
#include "render/quantity.h"

/// Code that is further apart, such as a function's cold part, is disassembled on its own.
enum { WIDEST_GAP = 1 << 16, MOST_RANGES = 16 };

static quern_error *disassemble_ranges(struct disassembly *code, const char *path,
                                       const struct listing *listing)
{
    const struct listing_entry *entries = listing->entries.items;
    size_t count = listing->entries.count, ranges = 0;
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count &&
               entries[last + 1].site.address - entries[last].site.address < WIDEST_GAP)
            last++;
        if (++ranges > MOST_RANGES)
            return error_new("%s: a function's addresses lie too far apart", path);
        TRY(disassemble(code, path, entries[first].site.address, entries[last].site.address));
    }
    return NULL;
}

static bool fits(const struct disassembly *code, const struct listing *listing)
{
    for (size_t i = 0, at = 0; i < listing->entries.count; i++) {
        uint64_t address = listing->entries.items[i].site.address;
        while (at < code->instructions.count && code->instructions.items[at].address < address)
            at++;
        if (at == code->instructions.count || code->instructions.items[at].address != address)
            return false;
    }
    return true;
}

/// Leaves `code` empty, and says why, where there is no disassembly to trust.
static quern_error *find_code(const struct annotation *annotation, const struct listing *listing,
                              struct disassembly *code)
{
    struct span object = call_graph_row(annotation->calls, listing->function)->object;
    const char *path;
    TRY(source_locate(&annotation->sources->search, object, &code->text, &path));
    if (!path)
        return note(annotation->warnings,
                    "%s was not found, so there is no disassembly; --source-dir and --source-map "
                    "find objects too",
                    object.size ? object.data : "the object");
    quern_error *failure = disassemble_ranges(code, path, listing), *error = NULL;
    if (failure)
        error = warn(annotation->warnings, 1, "no disassembly of %s", failure->message);
    else if (fits(code, listing))
        return NULL;
    else
        error = warn(annotation->warnings, 1,
                     "the instructions of %s do not start at the profile's addresses, so they are "
                     "left out; was it built again?",
                     path);
    quern_error_free(failure);
    code->instructions.count = 0;
    return error;
}

struct code_listing {
    struct annotation *annotation;
    struct table table;
    struct disassembly code;
    size_t next_instruction;
    struct position line; ///< The last that was shown.
};

static void code_listing_free(struct code_listing *page)
{
    table_free(&page->table);
    disassembly_free(&page->code);
}

/// Shows what never ran before `address`, but not the middle of a long stretch.
static void add_idle_instructions(struct code_listing *page, uint64_t address)
{
    const struct instruction *instructions = page->code.instructions.items;
    size_t first = page->next_instruction, end = first, context = page->annotation->context;
    while (end < page->code.instructions.count && instructions[end].address < address)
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
    TRY(annotation_source(page->annotation, site.file, site.line, &source));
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
        page->next_instruction < page->code.instructions.count
            ? &page->code.instructions.items[page->next_instruction]
            : NULL;
    bool has_text = instruction && instruction->address == entry->site.address;
    page->next_instruction += has_text;
    table_cost(&page->table, annotation->calls->profile, annotation->event, cost, "");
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
    table_cell(&page->table, COLOR_NAME, "    ↳ 0x%" PRIx64 ": taken %s of %s%s%s",
               jump->target.address, count_text(jump->taken).text, count_text(jump->executed).text,
               leaves ? ", into " : "",
               leaves ? function_name(page->annotation->calls->profile, entry->function).data : "");
}

quern_error *annotate_instructions(struct annotation *annotation, const struct listing *listing)
{
    SCOPED(code_listing_free) struct code_listing page = {annotation};
    int64_t function_cost =
        call_graph_row(annotation->calls, listing->function)->self[annotation->event];
    TRY(find_code(annotation, listing, &page.code));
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
    annotation_title(annotation, listing->function);
    output_char(annotation->output, '\n');
    return table_print(&page.table, annotation->terminal, annotation->output);
}
