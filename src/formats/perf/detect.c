#include "formats/folded/scan.h"
#include "formats/perf/line.h"
#include "formats/perf/perf.h"
#include "io/child.h"

static bool is_plain_frame(struct span line)
{
    return span_take(&line, SPAN("\t")) && is_address_column(line);
}

bool perf_detect(struct input *input)
{
    struct span line;
    struct header header;
    for (size_t offset = 0; input_peek_line(input, &offset, &line);) {
        enum line_kind kind = classify_line(line, &header);
        if (kind < LINE_FRAME)
            continue;
        int128 count;
        struct span stack = line;
        if (kind == LINE_HEADER || is_plain_frame(line) ||
            (kind == LINE_OTHER && !take_last_count(&stack, &count) &&
             parse_timeless_header(line, &header)))
            return true;
        return input_peek_line(input, &offset, &line) && is_plain_frame(line);
    }
    return false;
}

bool perf_data_detect(struct input *input)
{
    return span_starts_with(input_peek(input, 8), SPAN("PERFILE2"));
}

quern_error *perf_data_read(const struct reading *reading)
{
    if (!reading->input->path)
        return error_new("perf reads its data only from a plain file; name one, or pipe in the "
                         "output of 'perf script'");
    SCOPED_ARENA(scratch);
    struct span file;
    TRY(arena_format(&scratch, &file, "--input=%s", reading->input->path));
    // Source lines take perf far longer than all the rest.
    const char *const arguments[] = {
        "perf", "script", file.data,
        reading->settings->detail == DETAIL_LINES ? "--fields=+pid,+srcline" : "--fields=+pid",
        NULL};
    SCOPED(input_close) struct input text = {0};
    TRY(input_open_child(&text, reading->input->name,
                         &(struct child_command){arguments, .package = "linux-perf"}));
    struct reading inner = *reading;
    inner.input = &text;
    return perf_read(&inner);
}
