// Each line is a letter and hexadecimal numbers. Records refer to earlier ones by their places,
// which count from 1, but from 0 for kinds:
//
//     s LENGTH TEXT      a string
//     i ADDRESS OBJECT [NAME [FILE LINE [NAME FILE LINE]...]]
//                        a site, with the innermost frame first
//     t SITE PARENT      a trace
//     a SIZE TRACE       a kind of block
//     + KIND, - KIND     a block is allocated, or freed
//     c MILLISECONDS     the time of what follows
#include <inttypes.h>

#include "base/workers.h"
#include "formats/heaptrack/heaptrack.h"
#include "formats/heaptrack/ledger.h"
#include "formats/heaptrack/scan.h"
#include "io/lines.h"
#include "io/pieces.h"

enum { FORMAT_WITH_LENGTHS = 3, NEWEST_FORMAT = 3 };
/// As many as there are nanoseconds in 63 bits.
#define LATEST_TIME (INT64_MAX / 1000000)

struct reader {
    const struct reading *reading;
    struct lines lines;
    struct traces traces;
    struct ledger ledger;
    uint64_t format;
    index_array strings;
    ARRAY(struct trace_frame) frames;
    bool ends_in_allocations;
    struct record_scan scans[MAX_WORKERS];
};

static void reader_free(struct reader *reader)
{
    traces_free(&reader->traces);
    ledger_free(&reader->ledger);
    array_free(&reader->strings);
    array_free(&reader->frames);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        record_scan_free(&reader->scans[i]);
}

static inline bool take_field(struct span *rest, uint64_t *number)
{
    if (!rest->size || rest->data[0] != ' ')
        return false;
    *rest = span_from(*rest, 1);
    return span_take_hex(rest, number);
}

/// All that follows the line's letter.
static quern_error *read_fields(struct span line, uint64_t *numbers, size_t count)
{
    struct span rest = span_from(line, 1);
    size_t taken = 0;
    while (taken < count && take_field(&rest, &numbers[taken]))
        taken++;
    return taken == count && !span_trim_end(rest).size
               ? NULL
               : error_damage("expected %zu hexadecimal number%s", count, count == 1 ? "" : "s");
}

static inline quern_error *need_numbers(struct record *record, struct span line, size_t count)
{
    return record->count == count ? NULL : read_fields(line, record->numbers, count);
}

static bool parse_version(struct span line, uint64_t *format)
{
    return span_take(&line, SPAN("v")) && take_field(&line, format) && take_field(&line, format) &&
           !line.size;
}

bool heaptrack_detect(struct input *input)
{
    struct span line;
    size_t offset = 0;
    uint64_t format;
    return peek_filled_line(input, &offset, &line) && parse_version(line, &format) &&
           peek_filled_line(input, &offset, &line) &&
           (span_starts_with(line, SPAN("X ")) || span_starts_with(line, SPAN("x ")));
}

static quern_error *refuse_raw(void)
{
    return error_new("this is a raw recording, which has no names; pipe it through "
                     "heaptrack_interpret on the machine that recorded it");
}

static bool tells_page_size(struct span line)
{
    uint64_t number;
    return span_take(&line, SPAN("I")) && take_field(&line, &number) &&
           take_field(&line, &number) && !line.size;
}

/// The command may hold line feeds, and runs up to the line of the page size.
static quern_error *read_header(struct reader *reader)
{
    SCOPED(array_free) byte_array command = {0};
    struct span line;
    if (!lines_next_filled(&reader->lines, &line) || !parse_version(line, &reader->format))
        return error_new("a file of heaptrack starts with its version, as in 'v 10500 3'");
    if (!reader->format || reader->format > NEWEST_FORMAT)
        return error_new("heaptrack's format %" PRIu64 " is unknown; quern reads 1 to %d",
                         reader->format, NEWEST_FORMAT);
    for (bool is_first = true; lines_next_filled(&reader->lines, &line); is_first = false) {
        TRY(lines_check_end(&reader->lines));
        if (is_first && !span_take(&line, SPAN("X")))
            return span_starts_with(line, SPAN("x ")) ? refuse_raw()
                                                      : error_damage("expected the command");
        if (!is_first && tells_page_size(line))
            return build_text(reader->reading->profile, span_trim(bytes_span(&command)),
                              &reader->reading->profile->origin.command);
        TRY(array_push(&command, ' '));
        TRY(bytes_append(&command, line));
        TRY(reading_check_held(reader->reading, command.count));
    }
    return error_damage("the file ends within its header");
}

static quern_error *check_reference(uint64_t number, size_t count, const char *what)
{
    return number < count ? NULL : error_damage("there is no %s %" PRIx64 " yet", what, number);
}

static quern_error *read_string(struct reader *reader, struct span rest)
{
    uint64_t length = 0;
    uint32_t id;
    bool has_length = reader->format >= FORMAT_WITH_LENGTHS;
    if ((has_length && !take_field(&rest, &length)) || (rest.size && !span_take(&rest, SPAN(" "))))
        return error_damage("expected a string");
    if (has_length && (length > rest.size || span_trim_end(span_from(rest, length)).size))
        return error_damage("the string has %zu bytes, but says %" PRIu64, rest.size, length);
    TRY(build_text(reader->reading->profile, has_length ? span_first(rest, length) : rest, &id));
    TRY(array_push(&reader->strings, id));
    return traces_check_held(&reader->traces, array_bytes(&reader->strings));
}

static quern_error *take_string(const struct reader *reader, struct span *rest, uint32_t *text)
{
    uint64_t number;
    if (!take_field(rest, &number))
        return error_damage("expected the number of a string");
    TRY(check_reference(number, reader->strings.count, "string"));
    *text = reader->strings.items[number];
    return NULL;
}

static quern_error *take_place(const struct reader *reader, struct span *rest,
                               struct trace_frame *frame)
{
    uint64_t line;
    TRY(take_string(reader, rest, &frame->file));
    if (!take_field(rest, &line))
        return error_damage("expected the number of a line");
    frame->function.file = frame->file;
    frame->line = line <= INT32_MAX ? (uint32_t)line : 0;
    return NULL;
}

static quern_error *read_site(struct reader *reader, struct span rest)
{
    uint64_t address;
    uint32_t object;
    rest = span_trim_end(rest);
    if (!take_field(&rest, &address))
        return error_damage("expected an address");
    TRY(take_string(reader, &rest, &object));
    reader->frames.count = 0;
    do {
        struct trace_frame frame = {{.object = object}};
        if (rest.size)
            TRY(take_string(reader, &rest, &frame.function.name));
        if (rest.size || reader->frames.count)
            TRY(take_place(reader, &rest, &frame));
        frame.is_inlined = rest.size;
        TRY(array_push(&reader->frames, frame));
    } while (rest.size);
    while (reader->frames.count)
        TRY(traces_add_frame(&reader->traces, reader->frames.items[--reader->frames.count]));
    TRY(traces_end_site(&reader->traces));
    return traces_check_held(&reader->traces, 0);
}

static quern_error *read_trace(struct reader *reader, const uint64_t *fields)
{
    enum { SITE, PARENT };
    struct tree *tree = &reader->traces.tree;
    TRY(check_reference(fields[SITE], reader->traces.sites.count, "address"));
    TRY(check_reference(fields[PARENT], MIN(tree_size(tree), INT32_MAX - 1), "stack"));
    TRY(tree_append(tree, &(uint32_t){(uint32_t)fields[PARENT]}, (uint32_t)fields[SITE]));
    return tree_size(tree) % 4096 ? NULL : traces_check_held(&reader->traces, 0);
}

static quern_error *read_kind(struct reader *reader, const uint64_t *fields)
{
    enum { SIZE, TRACE };
    TRY(check_reference(fields[TRACE], tree_size(&reader->traces.tree), "stack"));
    return fields[SIZE] > INT64_MAX
               ? error_damage("no block is so large")
               : ledger_add_kind(&reader->ledger, (int64_t)fields[SIZE], (uint32_t)fields[TRACE]);
}

static quern_error *read_heap_call(struct reader *reader, uint64_t kind, bool allocates)
{
    TRY(check_reference(kind, reader->ledger.kinds.count, "kind of block"));
    reader->ends_in_allocations |= allocates;
    return (allocates ? ledger_allocate : ledger_release)(&reader->ledger, (uint32_t)kind);
}

static quern_error *read_time(struct reader *reader, uint64_t time)
{
    reader->ends_in_allocations = false;
    return time > LATEST_TIME ? error_damage("no run lasts so long")
                              : ledger_advance(&reader->ledger, (int64_t)time);
}

static quern_error *read_record(struct reader *reader, struct record *record, struct span line)
{
    switch (line.data[0]) {
    case '+':
    case '-':
        TRY(need_numbers(record, line, 1));
        return read_heap_call(reader, record->numbers[0], line.data[0] == '+');
    case 't':
        TRY(need_numbers(record, line, 2));
        return read_trace(reader, record->numbers);
    case 'a':
        TRY(need_numbers(record, line, 2));
        return read_kind(reader, record->numbers);
    case 'i':
        return read_site(reader, span_from(line, 1));
    case 's':
        return read_string(reader, span_from(line, 1));
    case 'c':
        TRY(need_numbers(record, line, 1));
        return read_time(reader, record->numbers[0]);
    case 'R':
        return need_numbers(record, line, 1);
    case 'I':
        return need_numbers(record, line, 2);
    case 'A':
        return build_description(reader->reading->profile,
                                 "Attached to a running process, whose older blocks are missing");
    case 'S':
    case '#':
        return NULL;
    case 'x':
    case 'm':
        return refuse_raw();
    default:
        return span_trim_end(line).size ? error_damage("no record starts like this") : NULL;
    }
}

static void scan_piece(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    record_scan_run(&reader->scans[worker], piece->text, reader->reading->settings->portable);
}

static quern_error *join_piece(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    struct record_scan *scan = &reader->scans[worker];
    bool only_measures = reader->reading->clock->only_measures;
    const char *at = piece->text.data;
    quern_error *error = scan->error;
    scan->error = NULL;
    TRY(error);
    for (size_t i = 0; i < scan->records.count; at += scan->records.items[i++].size) {
        struct span line = {at, scan->records.items[i].size - 1};
        line.size -= line.size && line.data[line.size - 1] == '\r';
        reader->lines.number++;
        reader->lines.is_unterminated = piece->is_unterminated && span_trim_end(line).size;
        TRY(lines_check_end(&reader->lines));
        if (line.size && (!only_measures || line.data[0] == 'c'))
            TRY(read_record(reader, &scan->records.items[i], line));
    }
    return NULL;
}

static quern_error *read_lines(struct reader *reader)
{
    static const struct piece_steps steps = {scan_piece, join_piece};
    const struct reading *reading = reader->reading;
    TRY(read_header(reader));
    lines_give_back(&reader->lines);
    return pieces_run(reading->input, &steps, reader, reading->workers,
                      reading->settings->piece_size);
}

quern_error *heaptrack_read(const struct reading *reading)
{
    SCOPED(reader_free) struct reader reader = {reading, {reading->input}, {reading}};
    TRY(ledger_start(&reader.ledger, &reader.traces));
    // The number 0 stands for no string, and for no address.
    TRY(array_push(&reader.strings, 0));
    TRY(traces_add_frame(&reader.traces, (struct trace_frame){0}));
    TRY(traces_end_site(&reader.traces));
    quern_error *error = lines_error(&reader.lines, read_lines(&reader));
    TRY(reading_salvage_if(
        reading, reader.ledger.whole[ALLOC_COUNT] || reading->clock->only_measures, error));
    TRY(warn(&reading->profile->warnings,
             reader.ends_in_allocations && !reading->profile->origin.is_salvaged,
             "%s: the process died, so its last records are lost, and what seems leaked is what it "
             "held then",
             reading->input->name));
    return ledger_finish(&reader.ledger);
}
