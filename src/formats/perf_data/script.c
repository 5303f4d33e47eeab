#include "formats/perf_data/script.h"

#include <unistd.h>

#include "formats/perf/perf.h"
#include "io/child.h"

/// perf also says of every other kind of event that it has no trace to leave out.
static quern_error *pass_on_warnings(const struct reading *reading, const struct input *child)
{
    SCOPED(array_free) byte_array said = {0};
    TRY(child_quote_errors(child, "'trace' not valid for", &said));
    return warn(&reading->profile->warnings, said.count > 1, "%s: perf script says%s",
                reading->input->name, said.items);
}

quern_error *read_through_perf(const struct reading *reading, const struct seekable *file,
                               const char *what)
{
    const struct read_settings *settings = reading->settings;
    SCOPED_ARENA(scratch);
    struct span input, symfs = {0};
    if (reading->input->path)
        TRY(arena_format(&scratch, &input, "--input=%s", reading->input->path));
    else if (file->file)
        TRY(arena_format(&scratch, &input, "--input=/proc/%d/fd/%d", getpid(), fileno(file->file)));
    else
        return error_new("only perf reads %s; save the recording as a plain file and name that, "
                         "or pipe in the output of 'perf script'",
                         what);
    if (settings->symbol_paths.symfs)
        TRY(arena_format(&scratch, &symfs, "--symfs=%s", settings->symbol_paths.symfs));
    // Unasked, perf prints neither frames nor periods for a tracepoint, but its
    // arguments, which may be any text. Source lines take it far longer than all the rest.
    bool wants_lines = settings->detail >= DETAIL_LINES;
    const char *const arguments[] = {
        "perf",
        "script",
        input.data,
        wants_lines ? "--fields=+pid,+period,+ip,+sym,+dso,-trace,+srcline"
                    : "--fields=+pid,+period,+ip,+sym,+dso,-trace",
        "--full-source-path",
        "--max-stack=8192",
        "--ns",
        settings->inlining == INLINING_HIDDEN ? "--no-inline" : "--inline",
        symfs.data,
        NULL};
    SCOPED(input_close) struct input text = {0};
    quern_error *error = input_open_child(
        &text, reading->input->name, &(struct child_command){arguments, .package = "linux-perf"});
    if (error)
        return error_append(error, "; only perf reads %s", what);
    struct reading inner = *reading;
    inner.input = &text;
    TRY(perf_read(&inner));
    return pass_on_warnings(reading, &text);
}
