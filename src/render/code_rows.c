#include "render/code_rows.h"

struct lister {
    struct code_rows *rows;
    struct code_settings settings;
    struct source source;
    uint32_t file;
    uint64_t self_cost; ///< Of the whole function.
    uint64_t next; ///< The first line that is not shown yet, or 0; or the next instruction's index.
};

static quern_error *add_row(struct lister *lister, struct code_row row)
{
    row.text = row.text.data ? row.text : SPAN("");
    row.file = lister->source.file;
    return array_push(&lister->rows->list, row);
}

static struct span line_text(const struct lister *lister, uint64_t line)
{
    return line && line <= lister->source.line_count ? lister->source.lines[line - 1] : SPAN("");
}

/// Shows the lines without cost before `end` that are not shown yet, from `start` on.
static quern_error *add_context(struct lister *lister, uint64_t start, uint64_t end)
{
    for (uint64_t line = MAX(start, lister->next); line < end && line <= lister->source.line_count;
         line++) {
        struct position site = {.file = lister->file, .line = (uint32_t)line};
        TRY(add_row(lister, (struct code_row){ROW_LINE, site, NULL, line_text(lister, line)}));
        lister->next = line + 1;
    }
    return NULL;
}

static quern_error *add_line(struct lister *lister, const struct listing_entry *entry,
                             size_t context)
{
    uint32_t line = entry->site.line;
    uint64_t start = line - MIN(context, line ? line - 1 : 0);
    if (lister->next)
        TRY(add_context(lister, 0, MIN(lister->next + context, line)));
    if (lister->next && lister->next < start && lister->source.file.path)
        TRY(add_row(lister, (struct code_row){ROW_GAP, {.file = lister->file}}));
    TRY(add_context(lister, start, line));
    lister->next = line ? (uint64_t)line + 1 : 0;
    return add_row(lister,
                   (struct code_row){ROW_LINE, entry->site, entry, line_text(lister, line)});
}

static uint64_t self_cost_of(const struct listing_entry *first, const struct listing_entry *end,
                             size_t event)
{
    uint64_t sum = 0;
    for (; first < end; first++)
        sum += first->kind == ENTRY_SELF ? magnitude(first->costs[event]) : 0;
    return sum;
}

static quern_error *add_file(struct lister *lister, const struct listing_entry *first,
                             const struct listing_entry *end)
{
    // Callgrind gives a function the file of its first instruction, which may be a header's.
    bool is_minor = first->is_inlined &&
                    self_cost_of(first, end, lister->settings.event) <= lister->self_cost / 2;
    size_t context = is_minor ? lister->settings.inlined_context : lister->settings.context;
    // The base's lines may lie past the end of today's file.
    const struct listing_entry *last = end - 1;
    while (last > first && last->base_costs &&
           costs_are_zero(last->costs, event_count(lister->settings.finder.profile)))
        last--;
    lister->file = first->site.file;
    lister->next = 0;
    TRY(find_source(lister->settings.finder, lister->file, last->site.line, &lister->source));
    TRY(add_row(lister, (struct code_row){ROW_FILE, {.file = lister->file}, first}));
    for (const struct listing_entry *entry = first; entry < end; entry++) {
        if (entry == first || entry->site.line != entry[-1].site.line)
            TRY(add_line(lister, entry, context));
        if (entry->kind == ENTRY_CALL)
            TRY(add_row(lister, (struct code_row){ROW_CALL, entry->site, entry,
                                                  line_text(lister, entry->site.line)}));
    }
    return lister->next ? add_context(lister, 0, lister->next + context) : NULL;
}

static quern_error *add_lines(struct lister *lister)
{
    struct listing *listing = &lister->rows->listing;
    const struct code_settings *settings = &lister->settings;
    const struct listing_entry *entries = listing->entries.items;
    if (entries)
        lister->self_cost =
            self_cost_of(entries, entries + listing->entries.count, settings->event);
    if (settings->fold_below)
        TRY(listing_fold_inlined(listing, settings->finder.profile, settings->shown,
                                 settings->fold_below, &lister->rows->folded));
    for (size_t first = 0, end = 0; first < listing->entries.count; first = end) {
        while (end < listing->entries.count && entries[end].site.file == entries[first].site.file)
            end++;
        TRY(add_file(lister, entries + first, entries + end));
    }
    return NULL;
}

/// Shows what never ran before `address`, but not the middle of a long stretch.
static quern_error *add_idle_instructions(struct lister *lister, uint64_t address)
{
    const struct function_code *code = lister->rows->set.functions.items;
    const struct instruction *instructions = code->instructions.items;
    size_t first = lister->next, end = first, context = lister->settings.context;
    while (end < code->instructions.count && instructions[end].address < address)
        end++;
    for (size_t i = first; i < end; i++) {
        struct code_row row = {ROW_INSTRUCTION,
                               {instructions[i].address},
                               NULL,
                               instructions[i].text,
                               instructions[i].target};
        if (i - first < context || end - i <= context)
            TRY(add_row(lister, row));
        else if (i - first == context)
            TRY(add_row(lister, (struct code_row){ROW_GAP, row.site}));
    }
    lister->next = end;
    return NULL;
}

static quern_error *add_instruction(struct lister *lister, const struct listing_entry *entry,
                                    struct position *origin)
{
    const struct function_code *code = lister->rows->set.functions.items;
    struct position site = entry->site;
    TRY(add_idle_instructions(lister, site.address));
    if (site.line && (site.line != origin->line || site.file != origin->file)) {
        *origin = site;
        TRY(find_source(lister->settings.finder, site.file, site.line, &lister->source));
        TRY(add_row(lister, (struct code_row){ROW_ORIGIN, site, NULL,
                                              span_trim_start(line_text(lister, site.line))}));
    }
    struct code_row row = {ROW_INSTRUCTION, site, entry};
    if (lister->next < code->instructions.count &&
        code->instructions.items[lister->next].address == site.address) {
        row.text = code->instructions.items[lister->next].text;
        row.target = code->instructions.items[lister->next++].target;
    }
    return add_row(lister, row);
}

static quern_error *add_instructions(struct lister *lister, const struct call_graph *calls)
{
    struct code_rows *rows = lister->rows;
    const struct breakdown_row *function = call_graph_row(calls, rows->listing.function);
    // An inlined function may lie in too many places to run objdump for each.
    rows->set.skips_symbols = function->inlined;
    TRY(array_push(&rows->set.functions, (struct function_code){function}));
    TRY(find_code(lister->settings.finder, &rows->set));
    TRY(fit_listing(&rows->set, 0, calls, &rows->listing));
    struct position origin = {0};
    for (size_t i = 0; i < rows->listing.entries.count; i++) {
        const struct listing_entry *entry = &rows->listing.entries.items[i];
        if (!i || entry->kind == ENTRY_SELF || entry->site.address != entry[-1].site.address)
            TRY(add_instruction(lister, entry, &origin));
        if (entry->kind != ENTRY_SELF)
            TRY(add_row(lister, (struct code_row){entry->kind == ENTRY_CALL ? ROW_CALL : ROW_JUMP,
                                                  entry->site, entry}));
    }
    return add_idle_instructions(lister, UINT64_MAX);
}

quern_error *code_rows_make(struct code_rows *rows, struct compared_calls *calls, uint32_t function,
                            struct code_settings settings)
{
    settings.finder.profile = &calls->profiles[NEW];
    struct lister lister = {rows, settings};
    TRY(compared_listing(calls, function, settings.by_instruction, &rows->listing));
    if (!settings.by_instruction)
        return add_lines(&lister);
    return compared_function(calls, function).sides[NEW]
               ? add_instructions(&lister, &calls->graphs[NEW])
               : NULL;
}

void code_rows_free(struct code_rows *rows)
{
    listing_free(&rows->listing);
    code_set_free(&rows->set);
    array_free(&rows->list);
    array_free(&rows->folded);
    *rows = (struct code_rows){0};
}

int64_t code_row_cost(const struct code_row *row, enum side_id side, size_t event)
{
    const struct listing_entry *entry = row->entry;
    if (!entry || row->kind == ROW_FILE || (row->kind != ROW_CALL && entry->kind != ENTRY_SELF))
        return 0;
    return side == NEW ? entry->costs[event] : entry->base_costs ? entry->base_costs[event] : 0;
}

struct row_order {
    const struct code_row *rows;
    size_t event;
};

static uint64_t movement(const struct code_row *row, size_t event)
{
    return difference(code_row_cost(row, BASE, event), code_row_cost(row, NEW, event));
}

static int compare_rows(const void *a, const void *b, void *context)
{
    const struct row_order *by = context;
    const struct code_row *left = by->rows + *(const uint32_t *)a,
                          *right = by->rows + *(const uint32_t *)b;
    int order = ORDER(movement(right, by->event), movement(left, by->event));
    if (!order)
        order = ORDER(code_row_cost(right, NEW, by->event), code_row_cost(left, NEW, by->event));
    return order ? order : ORDER(left, right);
}

quern_error *code_rows_rank(const struct code_rows *rows, size_t event, index_array *ranked)
{
    const struct code_row *all = rows->list.items;
    ranked->count = 0;
    for (uint32_t i = 0; i < rows->list.count; i++)
        if (code_row_cost(&all[i], BASE, event) || code_row_cost(&all[i], NEW, event))
            TRY(array_push(ranked, i));
    sort_items(ranked->items, ranked->count, sizeof *ranked->items, compare_rows,
               &(struct row_order){all, event});
    for (size_t i = 0; i < ranked->count; i++) {
        uint32_t row = ranked->items[i];
        if (all[row].kind == ROW_CALL)
            continue;
        memmove(ranked->items + 1, ranked->items, i * sizeof row);
        ranked->items[0] = row;
        break;
    }
    return NULL;
}

bool is_inlined_call(const struct compared_calls *calls, const struct listing_entry *call)
{
    const struct breakdown_row *callee = compared_function(calls, call->function).sides[NEW];
    return callee && callee->inlined &&
           (callee->inlined == INLINED_ALWAYS ||
            (calls->profiles[NEW].origin.counts_calls && !call->calls && !call->base_calls));
}
