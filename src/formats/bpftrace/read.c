// A record is a map's name, its keys and a value. A key that is a stack is a run of indented lines:
//
//     @cpu[mill, 3845,
//         grind+17
//         main+150
//     ]: 6
//
// A map is an event once it has a stack, so its records without one wait for the end of the file.
#include "formats/bpftrace/bpftrace.h"
#include "formats/stack_dump.h"
#include "io/json_reader.h"
#include "model/events.h"

struct stackless {
    uint32_t map, thread; ///< In `words`.
};

struct reader {
    struct stack_dump dump;
    struct pool words;
    uint32_t map;       ///< That of the open record, or 0.
    size_t stack_start; ///< In the record's frames.
    SET(struct stackless) stackless;
    cost_array stackless_costs;
};

static void reader_free(struct reader *reader)
{
    stack_dump_free(&reader->dump);
    pool_free(&reader->words);
    set_free(&reader->stackless);
    array_free(&reader->stackless_costs);
}

/// Takes "@NAME[".
static bool take_opening(struct span *line, struct span *name)
{
    size_t end = 1;
    if (!span_starts_with(*line, SPAN("@")))
        return false;
    while (end < line->size &&
           (is_letter(line->data[end]) || is_digit(line->data[end]) || line->data[end] == '_'))
        end++;
    if (end == line->size || line->data[end] != '[')
        return false;
    *name = end > 1 ? span_from(span_first(*line, end), 1) : SPAN("samples");
    *line = span_from(*line, end + 1);
    return true;
}

bool bpftrace_detect(struct input *input)
{
    struct span line, name;
    bool opens = false;
    for (size_t offset = 0; peek_filled_line(input, &offset, &line);) {
        if (opens && is_indented(line))
            return true;
        opens = (span_ends_with(line, SPAN("[")) || span_ends_with(line, SPAN(","))) &&
                take_opening(&line, &name);
    }
    return false;
}

/// "NAME+OFFSET@FILE:LINE", or after a tab "ADDRESS NAME+OFFSET (OBJECT)".
static struct dumped_frame parse_frame(struct span text)
{
    struct dumped_frame frame = {0};
    uint32_t offset;
    uint64_t address;
    struct span after = span_from(text, MIN(text.size, 1));
    if (span_starts_with(text, SPAN("\t")) && span_take_hex(&after, &address) &&
        (!after.size || is_blank(after.data[0]))) {
        text = after;
        if (span_take_last_group(&text, &frame.object) && span_is(frame.object, "[unknown]"))
            frame.object = SPAN("");
    }
    text = span_trim_start(text);
    if (span_take(&text, SPAN("[inlined] ")))
        frame.type = FRAME_INLINED;
    struct span place = text;
    const char *at = span_find_last(text, '@');
    if (at && span_take_last_number(&place, ":", "", &frame.line)) {
        frame.file = span_between(at + 1, span_end(place));
        text = span_between(text.data, at);
    }
    span_take_last_number(&text, "+", "", &offset);
    frame.name = text;
    return frame;
}

static bool is_kernel_entry(struct span text)
{
    static const char *const starts[] = {"ffff", "0xffff",    "entry_SYSCALL",
                                         "asm_", "ret_from_", "el0"};
    text = span_trim_start(text);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(text, span_of(starts[i])))
            return true;
    return false;
}

/// The kernel's stack is the innermost, wherever it stands among the keys.
static quern_error *end_stack(struct reader *reader)
{
    struct stack_dump *dump = &reader->dump;
    size_t start = reader->stack_start, size = dump->frames.count - start;
    struct span all = bytes_span(&dump->frames);
    reader->stack_start = all.size;
    if (!size || dump->kernel_end ||
        !is_kernel_entry(span_between(span_find_last(all, '\n') + 1, span_end(all))))
        return NULL;
    dump->kernel_end = size;
    TRY(array_resize(&dump->frames, all.size + start));
    memcpy(dump->frames.items + all.size, dump->frames.items, start);
    memmove(dump->frames.items, dump->frames.items + start, all.size);
    dump->frames.count = all.size;
    return NULL;
}

static quern_error *add_keys(struct stack_dump *dump, struct span text)
{
    while (text.size) {
        struct span key = span_trim(span_take_until(&text, ','));
        if (key.size && dump->thread.count)
            TRY(array_push(&dump->thread, ' '));
        TRY(bytes_append(&dump->thread, key));
    }
    return reading_check_held(dump->reading, dump->thread.count);
}

static quern_error *keep_stackless(struct reader *reader, uint32_t map, int64_t cost)
{
    struct stackless key = {map};
    uint32_t id;
    if (reader->dump.reading->settings->keep_labels)
        TRY(pool_intern(&reader->words, bytes_span(&reader->dump.thread), &key.thread));
    TRY(set_intern(&reader->stackless, &key, &id));
    TRY(array_resize(&reader->stackless_costs, reader->stackless.count));
    TRY(cost_add(&reader->stackless_costs.items[id], cost));
    return reading_check_held(reader->dump.reading,
                              pool_bytes(&reader->words) + 2 * set_bytes(&reader->stackless));
}

static quern_error *end_record(struct reader *reader, struct span value)
{
    struct stack_dump *dump = &reader->dump;
    struct span digits = value = span_trim_start(value);
    uint32_t map = reader->map, event;
    int64_t cost;
    reader->map = 0;
    reader->stack_start = 0;
    span_take(&digits, SPAN("-"));
    if (!digits.size && dump->lines.is_unterminated)
        return lines_check_end(&dump->lines);
    if (span_take_digits(&digits).size && !digits.size) {
        if (!scaled_number(value, 0, &cost))
            return error_damage("the value does not fit in 64 bits");
        if (dump->frames.count) {
            TRY(event_intern(dump->reading->profile, pool_get(&reader->words, map), "count",
                             &event));
            return stack_dump_add_record(dump, event, cost);
        }
        TRY(keep_stackless(reader, map, cost));
    }
    stack_dump_drop_record(dump);
    return NULL;
}

static quern_error *read_line(struct reader *reader, struct span line)
{
    struct span name;
    if (take_opening(&line, &name)) {
        if (reader->map)
            return error_damage("a record starts before the last one has its value");
        TRY(pool_intern(&reader->words, name, &reader->map));
    } else if (!reader->map) {
        return NULL;
    } else if (is_indented(line)) {
        return stack_dump_add_frame(&reader->dump, line);
    }
    TRY(end_stack(reader));
    const char *end = NULL;
    for (const char *at;
         (at = span_search(span_between(end ? end + 1 : line.data, span_end(line)), SPAN("]:")));)
        end = at;
    TRY(add_keys(&reader->dump, end ? span_between(line.data, end) : line));
    return end ? end_record(reader, span_between(end + strlen("]:"), span_end(line))) : NULL;
}

static quern_error *read_lines(struct reader *reader)
{
    for (struct span line; lines_next_filled(&reader->dump.lines, &line);)
        TRY(read_line(reader, line));
    return reader->map ? error_damage("the file ends within a record") : NULL;
}

quern_error *bpftrace_read(const struct reading *reading)
{
    SCOPED(reader_free) struct reader reader = {{reading, {reading->input}, parse_frame}};
    TRY(stack_dump_finish(&reader.dump, read_lines(&reader)));
    stack_dump_drop_record(&reader.dump);
    for (size_t i = 0; i < reader.stackless.count; i++) {
        struct stackless record = reader.stackless.items[i];
        uint32_t event = event_find(reading->profile, pool_get(&reader.words, record.map));
        if (event == NO_INDEX)
            continue;
        TRY(bytes_append(&reader.dump.thread, pool_get(&reader.words, record.thread)));
        TRY(stack_dump_add_record(&reader.dump, event, reader.stackless_costs.items[i]));
    }
    return NULL;
}
