// A record is an optional key, its frames from the innermost, and a count. A blank line stands
// between the kernel's frames and the program's, so it ends nothing:
//
//       shop
//                   unix`sys_syscall+0x17d
//
//                   shop`main+0x31
//                     4
#include "formats/dtrace/dtrace.h"
#include "formats/stack_dump.h"
#include "model/events.h"

enum { KEY_INDENT = 2 };

static bool is_frame(struct span text)
{
    uint64_t address;
    int128 count;
    return span_to_address(text, &address) ||
           (span_find(text, '`') && !span_take_last_decimal(&text, 0, &count));
}

bool dtrace_detect(struct input *input)
{
    return count_follows(input, is_frame);
}

static struct dumped_frame parse_frame(struct span text)
{
    struct span object = span_find(text, '`') ? span_take_until(&text, '`') : SPAN("");
    return (struct dumped_frame){without_hex_offset(text), object};
}

/// A CPU, an id, and the probe that fired.
static bool is_probe(struct span text)
{
    uint64_t cpu, id;
    return span_to_u64(span_take_word(&text), &cpu) && span_to_u64(span_take_word(&text), &id) &&
           span_find(span_take_word(&text), ':');
}

static quern_error *read_lines(struct stack_dump *dump)
{
    for (struct span line; lines_next_filled(&dump->lines, &line);) {
        struct span text = span_trim_start(line);
        uint32_t event;
        int64_t count;
        if (!is_indented(line) || is_probe(text))
            continue;
        if (is_count_line(line)) {
            TRY(parse_count_line(line, 1, &count));
            TRY(event_intern(dump->reading->profile, SPAN("samples"), "count", &event));
            TRY(stack_dump_add_record(dump, event, count));
        } else if (line.size - text.size == KEY_INDENT && !span_find(text, '`')) {
            dump->thread.count = 0;
            TRY(bytes_append(&dump->thread, text));
        } else {
            TRY(stack_dump_add_frame(dump, text));
        }
    }
    return NULL;
}

quern_error *dtrace_read(const struct reading *reading)
{
    SCOPED(stack_dump_free) struct stack_dump dump = {reading, {reading->input}, parse_frame};
    return stack_dump_finish(&dump, read_lines(&dump));
}
