#include "formats/memory/dump.h"

#include <math.h>

#include "formats/symbolize.h"
#include "symbols/symbol_search.h"

static bool take_padded(struct span *rest, char before, uint64_t *number)
{
    *rest = span_trim_start(*rest);
    if (before && !span_take(rest, (struct span){&before, 1}))
        return false;
    *rest = span_trim_start(*rest);
    return span_take_u64(rest, number) && *number <= INT64_MAX;
}

bool take_dump_pairs(struct span *rest, uint64_t numbers[DUMP_COSTS])
{
    static const char separators[DUMP_COSTS] = {0, ':', '[', ':'};
    for (size_t i = 0; i < DUMP_COSTS; i++)
        if (!take_padded(rest, separators[i], &numbers[i]))
            return false;
    *rest = span_trim_start(*rest);
    if (!span_take(rest, SPAN("]")))
        return false;
    *rest = span_trim_start(*rest);
    return true;
}

quern_error *dump_read_stack(struct address_dump *dump, struct span text)
{
    dump->stack.count = 0;
    for (struct span word; (word = span_take_word(&text)).size;) {
        uint64_t address;
        if (!span_to_address(word, &address))
            return error_damage("expected an address, not '%.*s'", SPAN_ARGS(word));
        // The call lies just before the address that it returns to.
        TRY(array_push(&dump->stack, address - 1));
    }
    return NULL;
}

quern_error *dump_add(struct address_dump *dump, const int64_t costs[DUMP_COSTS])
{
    uint32_t trace = TREE_ROOT, id;
    for (size_t i = dump->stack.count; i--;) {
        TRY(set_intern(&dump->addresses, &dump->stack.items[i], &id));
        TRY(tree_descend(&dump->traces.tree, &trace, id));
    }
    TRY(dense_set_intern(&dump->costly, &trace, &id));
    TRY(array_resize(&dump->costs, dump->costly.count * DUMP_COSTS));
    TRY(costs_add(cost_row(&dump->costs, DUMP_COSTS, id), costs, DUMP_COSTS));
    return traces_check_held(&dump->traces,
                             set_bytes(&dump->addresses) + array_bytes(&dump->costs));
}

quern_error *dump_add_pairs(struct address_dump *dump, const uint64_t numbers[DUMP_COSTS])
{
    int64_t costs[DUMP_COSTS];
    for (size_t i = 0; i < DUMP_COSTS; i++) {
        double count = (double)numbers[i - i % 2], bytes = (double)numbers[i - i % 2 + 1];
        costs[i] = (int64_t)numbers[i];
        if (!dump->rate || count == 0 || bytes == 0)
            continue;
        double scaled =
            floor((double)numbers[i] / (1 - exp(-bytes / count / (double)dump->rate)) + 0.5);
        if (scaled >= 0x1p63)
            return error_overflow();
        costs[i] = (int64_t)scaled;
    }
    return dump_add(dump, costs);
}

/// "START-END PERMISSIONS OFFSET DEVICE INODE PATH"
static bool parse_mapping(struct span line, struct mapped_file *file, struct span *path)
{
    struct span range = span_take_word(&line), permissions = span_take_word(&line),
                offset = span_take_word(&line), device = span_take_word(&line),
                inode = span_take_word(&line);
    *path = span_trim_start(line);
    return span_take_hex(&range, &file->start) && span_take(&range, SPAN("-")) &&
           span_take_hex(&range, &file->end) && permissions.size &&
           span_take_hex(&offset, &file->offset) && device.size && inode.size;
}

quern_error *dump_read_map(struct address_dump *dump)
{
    for (struct span line, path; lines_next_filled(&dump->lines, &line);) {
        struct mapped_file file;
        TRY(lines_check_end(&dump->lines));
        if (!parse_mapping(line, &file, &path))
            continue;
        TRY(build_text(dump->traces.reading->profile, path, &file.path));
        TRY(array_push(&dump->map, file));
        TRY(traces_check_held(&dump->traces, array_bytes(&dump->map)));
    }
    return NULL;
}

quern_error *dump_read_records(struct address_dump *dump,
                               quern_error *(*read_line)(void *context, struct span line),
                               void *context)
{
    for (struct span line; lines_next_filled(&dump->lines, &line);) {
        TRY(lines_check_end(&dump->lines));
        if (span_is(line, "MAPPED_LIBRARIES:"))
            return dump_read_map(dump);
        TRY(read_line(context, span_trim_start(line)));
    }
    return error_damage("the file ends before its line 'MAPPED_LIBRARIES:'");
}

static int compare_starts(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct mapped_file *left = a, *right = b;
    return left->start != right->start ? ORDER(left->start, right->start)
                                       : ORDER(left->end, right->end);
}

/// Or NULL.
static const struct mapped_file *file_at(const struct address_dump *dump, uint64_t address)
{
    size_t low = records_up_to(&dump->map, address);
    return low && address < dump->map.items[low - 1].end ? &dump->map.items[low - 1] : NULL;
}

static quern_error *locate_all(const struct address_dump *dump, struct symbolizer *symbolizer,
                               struct code_address *places)
{
    const struct reading *reading = symbolizer->reading;
    SCOPED_SET(uint32_t) paths = {0};
    for (size_t i = 0; i < dump->addresses.count; i++) {
        const struct mapped_file *file = file_at(dump, dump->addresses.items[i]);
        struct code_address *place = &places[i];
        place->object = NO_INDEX;
        if (!file)
            continue;
        place->wanted = dump->addresses.items[i] - file->start + file->offset;
        place->path = file->path;
        place->shows_inlined = reading->settings->inlining != INLINING_HIDDEN;
        TRY(set_intern(&paths, &file->path, &place->object));
        if (place->object == symbolizer->objects.count)
            TRY(symbolizer_add_in_full(symbolizer, OBJECT_BY_OFFSET,
                                       profile_text(reading->profile, file->path).data, "",
                                       &place->object));
        TRY(array_push(&symbolizer->objects.items[place->object].wanted, place->wanted));
    }
    return NULL;
}

quern_error *dump_look_up(struct address_dump *dump)
{
    SCOPED(symbolizer_free) struct symbolizer symbolizer = {dump->traces.reading};
    SCOPED(array_free) code_frame_array frames = {0};
    struct code_address *places;
    sort_items(dump->map.items, dump->map.count, sizeof *dump->map.items, compare_starts, NULL);
    TRY(arena_new(&symbolizer.memory, &places, dump->addresses.count));
    TRY(locate_all(dump, &symbolizer, places));
    TRY(symbolizer_look_up(&symbolizer));
    for (size_t i = 0; i < dump->addresses.count; i++) {
        TRY(symbolizer_frames(&symbolizer, &places[i], &frames));
        while (frames.count) {
            struct code_frame frame = frames.items[--frames.count];
            frame.function.file = frame.symbol.file;
            TRY(traces_add_frame(&dump->traces,
                                 (struct trace_frame){frame.function, frame.location.file,
                                                      frame.location.line,
                                                      frame.location.is_inlined}));
        }
        TRY(traces_end_site(&dump->traces));
    }
    return symbolizer_note(&symbolizer, SOME_ARE_NAMELESS);
}

quern_error *dump_finish_heap(struct address_dump *dump, quern_error *error, bool has_allocations)
{
    const struct reading *reading = dump->traces.reading;
    TRY(reading_salvage_if(reading, dump->costly.count, lines_error(&dump->lines, error)));
    TRY(traces_add_events(&dump->traces, BYTES_AND_COUNT(INUSE_BYTES) |
                                             (has_allocations ? BYTES_AND_COUNT(ALLOC_BYTES) : 0)));
    TRY(dump_look_up(dump));
    for (size_t i = 0; i < dump->costly.count; i++) {
        const int64_t *own = cost_row(&dump->costs, DUMP_COSTS, i);
        int64_t costs[MEMORY_EVENTS] = {[INUSE_BYTES] = own[DUMP_LIVE_BYTES],
                                        [INUSE_COUNT] = own[DUMP_LIVE_COUNT],
                                        [ALLOC_BYTES] = own[DUMP_ALLOC_BYTES],
                                        [ALLOC_COUNT] = own[DUMP_ALLOC_COUNT]};
        TRY(traces_add_costs(&dump->traces, dump->costly.items[i], costs));
    }
    if (dump->rate)
        TRY(build_description(reading->profile,
                              "The costs are estimates, from one sample in about %s bytes",
                              numeral_grouped(dump->rate, 0).text));
    return traces_finish(&dump->traces, NULL);
}

void dump_free(struct address_dump *dump)
{
    traces_free(&dump->traces);
    set_free(&dump->addresses);
    array_free(&dump->stack);
    dense_set_free(&dump->costly);
    array_free(&dump->costs);
    array_free(&dump->map);
}
