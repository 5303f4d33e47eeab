// A stack is followed by its record, and then by the shares of single threads:
//
//     @ 0x7f217eea2630 0x55fa8d672184
//       t*: 27: 3456 [27: 3456]
//       t0: 27: 3456 [27: 3456]
#include "formats/jemalloc/jemalloc.h"
#include "formats/memory/dump.h"

static bool parse_header(struct span line, uint64_t *rate)
{
    return span_take(&line, SPAN("heap_v2/")) && span_to_u64(line, rate);
}

bool jemalloc_detect(struct input *input)
{
    struct span line;
    uint64_t rate;
    return peek_filled_line(input, &(size_t){0}, &line) && parse_header(line, &rate);
}

struct reader {
    struct address_dump dump;
    bool has_stack, awaits_record, has_allocations;
};

static quern_error *read_line(void *context, struct span line)
{
    struct reader *reader = context;
    uint64_t numbers[DUMP_COSTS];
    if (!reader->awaits_record && span_take(&line, SPAN("@"))) {
        reader->has_stack = reader->awaits_record = true;
        return dump_read_stack(&reader->dump, line);
    }
    bool is_record = span_take(&line, SPAN("t*:")),
         is_share = !is_record && span_take(&line, SPAN("t")) && span_take_digits(&line).size &&
                    span_take(&line, SPAN(":"));
    if (!(is_record || is_share) || !take_dump_pairs(&line, numbers) ||
        (reader->has_stack && is_record != reader->awaits_record))
        return error_damage(reader->awaits_record ? "expected the counts of the stack above"
                                                  : "expected a stack");
    if (!reader->awaits_record)
        return NULL;
    reader->awaits_record = false;
    reader->has_allocations |= numbers[DUMP_ALLOC_COUNT] || numbers[DUMP_ALLOC_BYTES];
    return dump_add_pairs(&reader->dump, numbers);
}

static quern_error *read_lines(struct reader *reader)
{
    struct span line;
    if (!lines_next_filled(&reader->dump.lines, &line) || !parse_header(line, &reader->dump.rate))
        return error_new("a dump of jemalloc starts with 'heap_v2/RATE'");
    TRY(dump_read_records(&reader->dump, read_line, reader));
    return reader->awaits_record ? error_damage("the last stack has no counts") : NULL;
}

quern_error *jemalloc_read(const struct reading *reading)
{
    struct reader reader = {dump_start(reading)};
    quern_error *error = read_lines(&reader);
    error = dump_finish_heap(&reader.dump, error, reader.has_allocations);
    dump_free(&reader.dump);
    return error;
}
