#include "render/text/code_cells.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "model/events.h"
#include "render/quantity.h"

enum { INSTRUCTION_INDENT = 4 };

void code_cost_columns(struct table *table, const struct code_style *style)
{
    for (const struct cost_style *cost = style->costs; cost < style->costs + style->cost_count;
         cost++)
        cost_columns(table, cost,
                     style->cost_count > 1 ? event_name(cost->sides[NEW], cost->event).data
                                           : "Cost");
}

void code_columns(struct table *table, const struct code_style *style)
{
    code_cost_columns(table, style);
    table_column(table, ALIGN_RIGHT, "%s", style->by_instruction ? "Address" : "Line");
    table_column(table, ALIGN_CODE, "%s", "");
}

struct shown_cost cost_of_code(const struct code_row *row, size_t event)
{
    bool is_call = row->kind == ROW_CALL;
    return (struct shown_cost){
        {code_row_cost(row, BASE, event), code_row_cost(row, NEW, event)},
        {is_call && row->entry->is_base_bound, is_call && row->entry->is_bound},
        .color = is_call ? COLOR_NAME : COLOR_PLAIN};
}

static void add_costs(struct table *table, const struct code_style *style,
                      const struct code_row *row)
{
    for (const struct cost_style *cost = style->costs; cost < style->costs + style->cost_count;
         cost++) {
        bool has_cost = row->kind == ROW_CALL
                            ? event_has_inclusive(cost->sides[NEW], cost->event)
                            : row->entry && (row->kind == ROW_LINE || row->kind == ROW_INSTRUCTION);
        if (has_cost)
            cost_cells(table, cost, cost_of_code(row, cost->event));
        else
            cost_skip(table, cost);
    }
}

static enum color color_of_code(const struct code_style *style, const struct code_row *row)
{
    struct diff_row function = compared_function(style->calls, style->function);
    size_t event = style->costs->event;
    if (!row->entry)
        return COLOR_DIM;
    enum color color = color_of_share(code_row_cost(row, NEW, event),
                                      function.sides[NEW] ? function.sides[NEW]->self[event] : 0);
    return color == COLOR_DIM && row->kind == ROW_LINE ? COLOR_PLAIN : color;
}

static struct span shifted(const struct code_style *style, struct span text)
{
    return span_from(text, utf8_head(text, style->skipped_columns).size);
}

static void add_call(struct table *table, const struct code_style *style,
                     const struct code_row *row)
{
    const struct listing_entry *call = row->entry;
    bool is_inlined = is_inlined_call(style->calls, call),
         has_calls = counts_calls(style->costs) && !is_inlined,
         has_changed = has_calls && style->costs->sides[BASE] && call->base_calls != call->calls;
    struct span text = shifted(style, row->text), lead = SPAN("");
    size_t indent =
        style->by_instruction ? INSTRUCTION_INDENT : text.size - span_trim_start(text).size;
    table_try(table, arena_format(&table->text, &lead, "%*s→ %s%s%s%s%s%s", (int)indent, "",
                                  is_inlined ? "inlined " : "",
                                  has_calls ? count_text(call->calls).text : "",
                                  has_calls ? "× " : "", has_changed ? "(was " : "",
                                  has_changed ? count_text(call->base_calls).text : "",
                                  has_changed ? "×) " : ""));
    table_function(table, COLOR_NAME, lead,
                   function_name(style->costs->sides[NEW], call->function));
}

static void add_jump(struct table *table, const struct code_style *style,
                     const struct listing_entry *entry)
{
    const struct jump *jump = &entry->jump;
    bool leaves = entry->function != style->function;
    struct span lead = SPAN("");
    table_try(table, arena_format(&table->text, &lead, "    ↳ 0x%" PRIx64 ": taken %s of %s%s",
                                  jump->target.address, count_text(jump->taken).text,
                                  count_text(jump->executed).text, leaves ? ", into " : ""));
    table_function(table, COLOR_NAME, lead,
                   leaves ? function_name(style->costs->sides[NEW], entry->function) : SPAN(""));
}

struct span code_file_name(const quern_profile *profile, const struct code_row *row)
{
    return row->file.path   ? span_of(row->file.path)
           : row->site.file ? profile_text(profile, row->site.file)
                            : UNKNOWN_NAME;
}

const char *code_file_status(const struct code_row *row)
{
    return row->file.path || !row->site.file ? ""
           : row->file.is_withheld           ? " (left out)"
                                             : " (not found)";
}

static void add_text(struct table *table, const struct code_style *style,
                     const struct code_row *row)
{
    const quern_profile *profile = style->costs->sides[NEW];
    struct span file = span_base_name(profile_text(profile, row->site.file)),
                text = shifted(style, row->text);
    switch (row->kind) {
    case ROW_FILE:
        table_cell(table, COLOR_BOLD, "%s%s%s",
                   row->site.file && row->entry->is_inlined ? "inlined from " : "",
                   code_file_name(profile, row).data, code_file_status(row));
        break;
    case ROW_LINE:
        table_span(table, color_of_code(style, row), row->site.line ? text : SPAN("(no line)"));
        break;
    case ROW_ORIGIN:
        table_cell(table, COLOR_GOOD, "%s:%" PRIu32 "%s%.*s", file.size ? file.data : "???",
                   row->site.line, text.size ? "  " : "", (int)text.size, text.data);
        break;
    case ROW_INSTRUCTION:
        table_cell(table, color_of_code(style, row), "%s%.*s", text.size ? "  " : "",
                   (int)text.size, text.data);
        break;
    case ROW_CALL:
        add_call(table, style, row);
        break;
    case ROW_JUMP:
        add_jump(table, style, row->entry);
        break;
    case ROW_GAP:
        table_skip(table, 1);
    }
}

void code_cells(struct table *table, const struct code_style *style, const struct code_row *row)
{
    add_costs(table, style, row);
    if (row->kind == ROW_LINE)
        table_cell(table, COLOR_DIM, "%.0" PRIu32, row->site.line);
    else if (row->kind == ROW_INSTRUCTION)
        table_cell(table, COLOR_DIM, "0x%" PRIx64, row->site.address);
    else
        table_span(table, COLOR_DIM, row->kind == ROW_GAP ? SPAN("⋮") : SPAN(""));
    add_text(table, style, row);
}
