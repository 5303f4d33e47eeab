// The header is a record too, with its kind in the place of a stack:
//
//     heap profile:  4:  5048 [ 65: 696424] @ heapprofile
//                    3:  3000 [  3:   3000] @ 0x55d0c1a2522f 0x55d0c1a25563
#include "formats/gperftools/gperftools.h"
#include "formats/memory/dump.h"

static bool take_record(struct span *rest, uint64_t numbers[DUMP_COSTS])
{
    return take_dump_pairs(rest, numbers) && span_take(rest, SPAN("@"));
}

static bool take_header(struct span *rest)
{
    uint64_t totals[DUMP_COSTS];
    return span_take(rest, SPAN("heap profile:")) && take_record(rest, totals);
}

bool gperftools_heap_detect(struct input *input)
{
    struct span line;
    return peek_filled_line(input, &(size_t){0}, &line) && take_header(&line);
}

static quern_error *read_line(void *dump, struct span line)
{
    uint64_t numbers[DUMP_COSTS];
    if (!take_record(&line, numbers))
        return error_damage("expected a record, as in '1: 8 [2: 16] @ 0x401000'");
    TRY(dump_read_stack(dump, line));
    return dump_add_pairs(dump, numbers);
}

static quern_error *read_lines(struct address_dump *dump, bool *has_allocations)
{
    struct span line;
    if (!lines_next_filled(&dump->lines, &line) || !take_header(&line))
        return error_new("a profile of gperftools is binary, or starts with 'heap profile:'");
    TRY(lines_check_end(&dump->lines));
    struct span kind = span_trim_start(line), rate = kind;
    // In a sampled dump the second pair only repeats the first.
    *has_allocations = span_is(kind, "heapprofile");
    if (!*has_allocations &&
        !(span_take(&rate, SPAN("heap_v2/")) && span_to_u64(rate, &dump->rate)))
        return error_new("quern does not read heap profiles of the kind '%.*s'; convert it with "
                         "'pprof -proto PROGRAM FILE'",
                         SPAN_ARGS(kind));
    return dump_read_records(dump, read_line, dump);
}

quern_error *gperftools_heap_read(const struct reading *reading)
{
    SCOPED(dump_free) struct address_dump dump = dump_start(reading);
    bool has_allocations = false;
    TRY(input_check_line_ends(reading->input));
    quern_error *error = read_lines(&dump, &has_allocations);
    return dump_finish_heap(&dump, error, has_allocations);
}
