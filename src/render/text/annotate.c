#include "render/text/annotate.h"

#include <inttypes.h>

#include "model/events.h"
#include "render/quantity.h"
#include "render/text/heading.h"

void annotation_title(const struct annotation *annotation, uint32_t function)
{
    const quern_profile *profile = annotation->calls->profile;
    const struct breakdown_row *row = call_graph_row(annotation->calls, function);
    struct output *output = annotation->output;
    size_t event = annotation->event;
    int64_t total = profile->totals.items[event];
    print_function_name(output, annotation->terminal, COLOR_BOLD, row->name);
    output_format(output, "\nself %s%s (%s)", self_mark(profile),
                  cost_text(profile, event, row->self[event]).text,
                  share_text(row->self[event], total).text);
    if (event_has_inclusive(profile, event))
        output_format(output, ", inclusive %s%s (%s)", inexact_mark(profile, row->is_bound),
                      cost_text(profile, event, row->inclusive[event]).text,
                      share_text(row->inclusive[event], total).text);
    if (profile->origin.counts_calls && row->inlined != INLINED_ALWAYS)
        output_format(output, ", %s call%s", count_text(row->calls).text,
                      plural((size_t)row->calls));
    output_text(output, row->inlined == INLINED_ALWAYS ? ", inlined" : "");
    output_text(output, row->object.size ? ", in " : "");
    print_safely(output, span_base_name(row->object));
    output_char(output, '\n');
}

void annotation_columns(struct table *table, const char *number_title)
{
    table_column(table, ALIGN_RIGHT, "Cost");
    table_column(table, ALIGN_RIGHT, "%%");
    table_column(table, ALIGN_RIGHT, "%s", number_title);
    table_column(table, ALIGN_CODE, "%s", "");
}

void annotation_call(struct annotation *annotation, struct table *table,
                     const struct listing_entry *call, size_t indent)
{
    const quern_profile *profile = annotation->calls->profile;
    int64_t cost = call->costs[annotation->event];
    const struct breakdown_row *callee = call_graph_row(annotation->calls, call->function);
    bool is_inlined =
        callee && callee->inlined &&
        (callee->inlined == INLINED_ALWAYS || (profile->origin.counts_calls && !call->calls));
    bool has_calls = profile->origin.counts_calls && !is_inlined;
    if (event_has_inclusive(profile, annotation->event)) {
        annotation->has_bound |= call->is_bound;
        table_cell(table, COLOR_NAME, "%s%s", inexact_mark(profile, call->is_bound),
                   cost_text(profile, annotation->event, cost).text);
        table_cell(table, COLOR_NAME, "%s",
                   share_text(cost, profile->totals.items[annotation->event]).text);
    } else {
        table_skip(table, 2);
    }
    table_skip(table, 1);
    struct span lead = SPAN("");
    table->fault =
        error_first(table->fault, arena_format(&table->text, &lead, "%*s→ %s%s", (int)indent, "",
                                               has_calls ? count_text(call->calls).text : "",
                                               has_calls    ? "× "
                                               : is_inlined ? "inlined "
                                                            : ""));
    table_function(table, COLOR_NAME, lead, function_name(profile, call->function));
}

void annotation_gap(struct table *table)
{
    table_skip(table, 2);
    table_span(table, COLOR_DIM, SPAN("⋮"));
    table_end_row(table);
}

struct file_listing {
    struct annotation *annotation;
    struct table table;
    struct source source;
    int64_t function_cost;
    uint64_t next_line; ///< The first that is not shown yet; 0 before any is.
};

static void file_listing_free(struct file_listing *file)
{
    table_free(&file->table);
}

static struct span line_of(const struct file_listing *file, uint64_t line)
{
    if (!line)
        return SPAN("(no line)");
    return line <= file->source.line_count ? file->source.lines[line - 1] : SPAN("");
}

/// Shows the lines without cost before `end` that are not shown yet, from `start` on.
static void add_context(struct file_listing *file, uint64_t start, uint64_t end)
{
    for (uint64_t line = MAX(start, file->next_line); line < end && line <= file->source.line_count;
         line++) {
        table_skip(&file->table, 2);
        table_cell(&file->table, COLOR_DIM, "%" PRIu64, line);
        table_span(&file->table, COLOR_DIM, line_of(file, line));
        file->next_line = line + 1;
    }
}

static void add_line(struct file_listing *file, uint32_t line, int64_t cost)
{
    const struct annotation *annotation = file->annotation;
    uint64_t start = line - MIN(annotation->context, line ? line - 1 : 0);
    if (file->next_line)
        add_context(file, 0, MIN(file->next_line + annotation->context, line));
    if (file->next_line && file->next_line < start && file->source.file.path)
        annotation_gap(&file->table);
    add_context(file, start, line);
    table_cost(&file->table, annotation->calls->profile, annotation->event, cost,
               self_mark(annotation->calls->profile));
    table_cell(&file->table, COLOR_DIM, "%.0" PRIu32, line);
    enum color color = color_of_share(cost, file->function_cost);
    table_span(&file->table, color == COLOR_DIM ? COLOR_PLAIN : color, line_of(file, line));
    file->next_line = line ? (uint64_t)line + 1 : 0;
}

static void print_file_title(const struct file_listing *file, struct span name, bool is_inlined)
{
    const struct annotation *annotation = file->annotation;
    output_text(annotation->output, is_inlined ? "\ninlined from " : "\n");
    print_colored(annotation->output, annotation->terminal, COLOR_BOLD,
                  file->source.file.path ? span_of(file->source.file.path)
                  : name.size            ? name
                                         : SPAN("???"));
    output_text(annotation->output, file->source.file.path || !name.size ? "\n"
                                    : file->source.file.is_withheld      ? " (left out)\n"
                                                                         : " (not found)\n");
}

static quern_error *print_file(struct annotation *annotation, uint32_t function,
                               const struct listing_entry *first, const struct listing_entry *end)
{
    const struct breakdown_row *row = call_graph_row(annotation->calls, function);
    struct span name = profile_text(annotation->calls->profile, first->site.file);
    SCOPED(file_listing_free)
    struct file_listing file = {annotation, .function_cost = row->self[annotation->event]};
    TRY(find_source(annotation->finder, first->site.file, end[-1].site.line, &file.source));
    annotation_columns(&file.table, "Line");
    for (const struct listing_entry *entry = first; entry < end; entry++) {
        if (entry == first || entry->site.line != entry[-1].site.line)
            add_line(&file, entry->site.line,
                     entry->kind == ENTRY_SELF ? entry->costs[annotation->event] : 0);
        struct span text = line_of(&file, entry->site.line);
        if (entry->kind == ENTRY_CALL)
            annotation_call(annotation, &file.table, entry, text.size - span_trim_start(text).size);
    }
    if (file.next_line)
        add_context(&file, 0, file.next_line + annotation->context);
    print_file_title(&file, name, name.size && first->is_inlined);
    return table_print(&file.table, annotation->terminal, annotation->output);
}

quern_error *annotate_lines(struct annotation *annotation, const struct listing *listing)
{
    annotation_title(annotation, listing->function);
    const struct listing_entry *entries = listing->entries.items;
    for (size_t first = 0, end = 0; first < listing->entries.count; first = end) {
        while (end < listing->entries.count && entries[end].site.file == entries[first].site.file)
            end++;
        TRY(print_file(annotation, listing->function, entries + first, entries + end));
    }
    return NULL;
}
