// Over its versions the processed form has moved tables from the threads to "shared", and columns
// from table to table. So a value is looked for wherever it has been, whatever the version says.
#include "formats/firefox/frames.h"

#include <inttypes.h>

#include "symbols/symbol_search.h"

/// Where a table has flags, an absent value is written as 0, and counts only with its bit.
enum { FRAME_IS_INLINED = 1, FRAME_HAS_ADDRESS = 2, FRAME_HAS_LINE = 16 };
enum { FUNCTION_HAS_RESOURCE = 4, FUNCTION_HAS_SOURCE = 8 };
enum { RESOURCE_IS_LIBRARY = 1, NONE = -1 };

static const struct tables *tables_with(const struct thread_view *view, enum table_id table)
{
    return view->thread->tables.facts[table].is_whole ? &view->thread->tables : &view->file->shared;
}

static bool has_column(const struct thread_view *view, enum column_id id)
{
    const struct tables *tables = tables_with(view, table_of_column(id));
    return tables->facts[table_of_column(id)].is_whole && tables->has_column[id];
}

#define table_damage(view, table, ...) \
    document_damage((view)->document, \
                    tables_with(view, table)->facts[table].is_whole \
                        ? tables_with(view, table)->facts[table].place \
                        : (view)->thread->tables.facts[SAMPLES].place, \
                    __VA_ARGS__)

/// NONE for null, and for a column that is not there.
static quern_error *read_value(const struct thread_view *view, enum column_id id, int64_t row,
                               int64_t *value)
{
    enum table_id table = table_of_column(id);
    const struct tables *tables = tables_with(view, table);
    const cost_array *column = &tables->columns[id];
    int64_t length = tables->facts[table].length;
    *value = NONE;
    if (!has_column(view, id))
        return NULL;
    if (length > (int64_t)column->count)
        return table_damage(view, table, "the column '%s' is too short", column_name(id));
    if (row < 0 || row >= (length < 0 ? (int64_t)column->count : length))
        return table_damage(view, table, "the column '%s' has no row %" PRId64, column_name(id),
                            row);
    // Addresses in the kernel are too large for a cell, and lie in no file anyway.
    if (column->items[row] == CELL_BAD && id != FRAME_ADDRESS)
        return table_damage(view, table, "row %" PRId64 " of the column '%s' is no number", row,
                            column_name(id));
    if (column->items[row] > CELL_BAD)
        *value = column->items[row] / CELL_UNIT;
    return NULL;
}

static quern_error *read_needed(const struct thread_view *view, enum column_id id, int64_t row,
                                int64_t *value)
{
    TRY(read_value(view, id, row, value));
    return has_column(view, id) ? NULL
                                : table_damage(view, table_of_column(id),
                                               "the column '%s' is missing", column_name(id));
}

/// `flags` are those of the row, or NONE, which has all bits.
static quern_error *read_flagged(const struct thread_view *view, enum column_id id, int64_t row,
                                 int64_t flags, int bit, int64_t *value)
{
    *value = NONE;
    return flags & bit ? read_value(view, id, row, value) : NULL;
}

/// The string that a column refers to, or nothing.
static quern_error *read_string(const struct thread_view *view, enum column_id id, int64_t row,
                                struct span *text)
{
    const struct tables *tables =
        view->thread->tables.has_strings ? &view->thread->tables : &view->file->shared;
    int64_t index;
    TRY(read_needed(view, id, row, &index));
    *text = SPAN("");
    if (index == NONE)
        return NULL;
    if (!tables->has_strings || (uint64_t)index >= tables->strings.count)
        return table_damage(view, table_of_column(id), "there is no string %" PRId64, index);
    *text = pool_get(&view->document->words, tables->strings.items[index]);
    return NULL;
}

size_t stack_count(const struct thread_view *view)
{
    return tables_with(view, STACK_TABLE)->columns[STACK_FRAME].count;
}

quern_error *read_stack_row(const struct thread_view *view, uint32_t stack, uint32_t *parent,
                            uint32_t *frame)
{
    int64_t row, prefix;
    TRY(read_needed(view, STACK_FRAME, stack, &row));
    if (has_column(view, STACK_PREFIX_OFFSET)) {
        TRY(read_value(view, STACK_PREFIX_OFFSET, stack, &prefix));
        prefix = !prefix ? NONE : prefix > stack ? stack : stack - prefix;
    } else {
        TRY(read_needed(view, STACK_PREFIX, stack, &prefix));
    }
    if (prefix < NONE || prefix >= stack)
        return table_damage(view, STACK_TABLE,
                            "the parent of stack %" PRIu32 " does not precede it", stack);
    *parent = (uint32_t)prefix;
    *frame = (uint32_t)MIN((uint64_t)row, NO_INDEX);
    return NULL;
}

static quern_error *read_file(const struct thread_view *view, int64_t function, int64_t flags,
                              struct span *file)
{
    int64_t source;
    if (has_column(view, FUNCTION_FILE))
        return read_string(view, FUNCTION_FILE, function, file);
    TRY(read_flagged(view, FUNCTION_SOURCE, function, flags, FUNCTION_HAS_SOURCE, &source));
    return source == NONE ? NULL : read_string(view, SOURCE_FILE, source, file);
}

static quern_error *read_object(const struct thread_view *view, int64_t library, int64_t resource,
                                struct firefox_frame *frame)
{
    struct firefox_process *process = &view->file->processes.items[view->thread->process];
    int64_t type = NONE;
    if (resource != NONE) {
        TRY(read_value(view, RESOURCE_TYPE, resource, &type));
        if (library == NONE)
            TRY(read_value(view, RESOURCE_LIBRARY, resource, &library));
    }
    if (library != NONE) {
        if ((uint64_t)library >= process->libraries.count)
            return table_damage(view, FRAME_TABLE, "there is no library %" PRId64, library);
        frame->library = &process->libraries.items[library];
        frame->object = pool_get(&view->document->words, frame->library->path);
    }
    return !frame->object.size && type == RESOURCE_IS_LIBRARY
               ? read_string(view, RESOURCE_NAME, resource, &frame->object)
               : NULL;
}

static quern_error *read_processed(const struct thread_view *view, uint32_t row, int64_t flags,
                                   struct firefox_frame *frame)
{
    int64_t function, function_flags, depth, address, library, resource;
    uint64_t unused;
    TRY(read_needed(view, FRAME_FUNCTION, row, &function));
    TRY(read_value(view, FRAME_INLINE_DEPTH, row, &depth));
    TRY(read_flagged(view, FRAME_ADDRESS, row, flags, FRAME_HAS_ADDRESS, &address));
    TRY(read_flagged(view, FRAME_LIBRARY, row, flags, FRAME_HAS_ADDRESS, &library));
    TRY(read_string(view, FUNCTION_NAME, function, &frame->name));
    TRY(read_value(view, FUNCTION_FLAGS, function, &function_flags));
    TRY(read_flagged(view, FUNCTION_RESOURCE, function, function_flags, FUNCTION_HAS_RESOURCE,
                     &resource));
    TRY(read_file(view, function, function_flags, &frame->file));
    TRY(read_object(view, library, resource, frame));
    frame->is_inlined = depth > 0 || (flags != NONE && flags & FRAME_IS_INLINED);
    frame->is_nameless = span_to_address(frame->name, &unused);
    frame->address = (uint64_t)address;
    if (!frame->is_nameless || address < 0)
        frame->library = NULL;
    return NULL;
}

static int compare_starts(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct library *left = a, *right = b;
    return left->start != right->start ? ORDER(left->start, right->start)
                                       : ORDER(left->path, right->path);
}

void sort_libraries(struct firefox_process *process)
{
    sort_items(process->libraries.items, process->libraries.count, sizeof(struct library),
               compare_starts, NULL);
}

static void find_library(const struct thread_view *view, uint64_t address, bool is_caller,
                         struct firefox_frame *frame)
{
    struct firefox_process *process = &view->file->processes.items[view->thread->process];
    size_t low = records_up_to(&process->libraries, address);
    if (!low || address >= process->libraries.items[low - 1].end)
        return;
    frame->library = &process->libraries.items[low - 1];
    frame->object = pool_get(&view->document->words, frame->library->path);
    frame->address = address - frame->library->start + frame->library->offset - is_caller;
}

/// "NAME (in OBJECT)", perhaps with " + N" or " (FILE:LINE)" after it.
static bool parse_native(struct span text, struct firefox_frame *frame)
{
    struct span group;
    uint32_t number;
    span_take_last_number(&text, " + ", "", &number);
    for (int groups = 0; groups < 2 && span_take_last_group(&text, &group); groups++) {
        if (span_take(&group, SPAN("in "))) {
            frame->name = text;
            frame->object = group;
            return true;
        }
        if (!span_take_last_number(&group, ":", "", &number))
            break;
    }
    return false;
}

static const char *search_last(struct span text, struct span part)
{
    for (; text.size >= part.size; text.size--)
        if (span_ends_with(text, part))
            return span_end(text) - part.size;
    return NULL;
}

/// "NAME (URL:LINE)" or "NAME (URL:LINE:COLUMN)", perhaps with "[N]" after it.
static void parse_script(struct span text, struct firefox_frame *frame)
{
    uint32_t number;
    span_take_last_number(&text, "[", "]", &number);
    if (!span_take_last_number(&text, ":", ")", &number))
        return;
    span_take_last_number(&text, ":", "", &number);
    const char *opening = search_last(text, SPAN(" ("));
    if (!opening)
        return;
    frame->name = span_between(text.data, opening);
    frame->file = span_between(opening + strlen(" ("), span_end(text));
    const char *arrow = search_last(frame->file, SPAN(" -> "));
    if (arrow)
        frame->file = span_between(arrow + strlen(" -> "), span_end(text));
}

quern_error *read_frame_row(const struct thread_view *view, uint32_t row, bool is_caller,
                            struct firefox_frame *frame)
{
    int64_t flags, line;
    uint64_t address;
    *frame = (struct firefox_frame){SPAN(""), SPAN(""), SPAN("")};
    TRY(read_value(view, FRAME_FLAGS, row, &flags));
    TRY(read_flagged(view, FRAME_LINE, row, flags, FRAME_HAS_LINE, &line));
    frame->line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
    if (view->file->is_processed)
        return read_processed(view, row, flags, frame);
    TRY(read_string(view, FRAME_LOCATION, row, &frame->name));
    if (span_to_address(frame->name, &address))
        find_library(view, address, is_caller, frame);
    else if (!parse_native(frame->name, frame))
        parse_script(frame->name, frame);
    frame->is_nameless = span_to_address(frame->name, &address);
    return NULL;
}
