// A record is its frames from the innermost, with "--" after the kernel's, then the process and a
// count:
//
//         schedule
//         --
//         main
//         -                app (411)
//             2500
#include "formats/bcc/bcc.h"
#include "formats/stack_dump.h"
#include "model/events.h"

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

/// Takes "- NAME (PID)" apart.
static bool parse_process(struct span text, struct span *name, uint32_t *id)
{
    if (!span_take(&text, SPAN("- ")) || !span_take_last_number(&text, "(", ")", id))
        return false;
    *name = span_trim(text);
    return true;
}

static bool is_process(struct span text)
{
    struct span name;
    uint32_t id;
    return parse_process(text, &name, &id);
}

bool bcc_detect(struct input *input)
{
    return count_follows(input, is_process);
}

static struct dumped_frame parse_frame(struct span text)
{
    return (struct dumped_frame){without_hex_offset(text)};
}

static quern_error *add_record(struct stack_dump *dump, struct span count_line, bool is_time)
{
    uint32_t event;
    int64_t cost;
    TRY(parse_count_line(count_line, is_time ? NANOSECONDS_PER_MICROSECOND : 1, &cost));
    TRY(event_intern(dump->reading->profile, is_time ? SPAN("time") : SPAN("samples"),
                     is_time ? "nanoseconds" : "count", &event));
    if (is_time)
        dump->reading->profile->default_event = event;
    return stack_dump_add_record(dump, event, cost);
}

static quern_error *read_lines(struct stack_dump *dump)
{
    bool is_time = false;
    for (struct span line; lines_next_filled(&dump->lines, &line);) {
        struct span text = span_trim_start(line), name;
        uint32_t id;
        if (!is_indented(line)) {
            is_time |= span_search(line, SPAN("off-CPU")) && span_search(line, SPAN("(us)"));
        } else if (is_count_line(line)) {
            TRY(add_record(dump, line, is_time));
        } else if (dump->process.text[0]) {
            return error_damage("expected the count of the stack above");
        } else if (parse_process(text, &name, &id)) {
            dump->process = numeral_exact(id, 0);
            TRY(bytes_append(&dump->thread, name));
        } else if (span_is(text, "--")) {
            dump->kernel_end = dump->frames.count;
        } else {
            TRY(stack_dump_add_frame(dump, text));
        }
    }
    return NULL;
}

quern_error *bcc_read(const struct reading *reading)
{
    SCOPED(stack_dump_free) struct stack_dump dump = {reading, {reading->input}, parse_frame};
    return stack_dump_finish(&dump, read_lines(&dump));
}
