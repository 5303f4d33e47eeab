// perf.data, by way of `perf script`.
#include "formats/perf/perf.h"
#include "io/child.h"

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
        reading->settings->detail >= DETAIL_LINES ? "--fields=+pid,+srcline" : "--fields=+pid",
        NULL};
    SCOPED(input_close) struct input text = {0};
    TRY(input_open_child(&text, reading->input->name,
                         &(struct child_command){arguments, .package = "linux-perf"}));
    struct reading inner = *reading;
    inner.input = &text;
    return perf_read(&inner);
}
