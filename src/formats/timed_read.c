#include "formats/timed_read.h"

#include "io/seekable.h"

struct passes {
    const struct reading *reading;
    const struct layout *layout;
    struct seekable copy; ///< Of an input that cannot be opened again.
    struct arena arena;
};

static void passes_free(struct passes *passes)
{
    seekable_close(&passes->copy);
    arena_free(&passes->arena);
}

/// Reads from an input of its own.
static quern_error *read_pass(struct passes *passes, struct clock *clock, struct progress *progress)
{
    SCOPED(input_close) struct input input = {0};
    struct reading reading = *passes->reading;
    reading.input = &input;
    reading.profile = clock->profile;
    reading.clock = clock;
    reading.progress = progress;
    TRY(passes->copy.file ? input_open_part(&input, &passes->copy, 0, passes->copy.size, NULL)
                          : format_open(&input, reading.path, progress, &passes->arena));
    quern_error *error = passes->layout->read(&reading);
    return error ? input_explain(&input, error) : reading_salvage(&reading, NULL);
}

static quern_error *measure(struct passes *passes)
{
    struct clock *clock = passes->reading->clock;
    SCOPED_PROFILE(unused);
    SCOPED(clock_free) struct clock first = {clock->settings, &unused, .only_measures = true};
    TRY(read_pass(passes, &first, NULL));
    if (!first.has_begun || first.has_stopped)
        return NULL;
    clock->moments = first.moments;
    if (first.has_end)
        clock_reach(clock, first.end);
    return clock_begin(clock, first.start, first.frequency);
}

static quern_error *read_twice(const struct reading *reading, const struct layout *layout)
{
    SCOPED(passes_free) struct passes passes = {reading, layout};
    if (!reading->path)
        TRY(seekable_open(&passes.copy, reading->input));
    TRY(measure(&passes));
    return reading->path ? layout->read(reading)
                         : read_pass(&passes, reading->clock, reading->progress);
}

static bool needs_first_pass(const struct clock *clock, const struct layout *layout)
{
    const time_ranges *ranges = &clock->settings->ranges;
    bool needs_end =
        time_ranges_have(ranges, EDGE_BEFORE_END) || time_ranges_have(ranges, EDGE_SHARE);
    return clock_is_wanted(clock) && !clock->only_measures &&
           (layout->timing == TIMING_SCATTERED || (layout->timing == TIMING_STREAMED && needs_end));
}

static quern_error *refuse_timeless(const struct format *format, const struct layout *layout)
{
    return error_new("%s %s%s; there is time in perf, JFR, XRay traces, V8's CPU profiles, "
                     "speedscope files, trace events, Firefox's profiles, stackprof's raw samples, "
                     "heaptrack and Massif",
                     layout->timing ? "this" : "the format", format->name,
                     layout->timing ? " file has no time" : " has no time");
}

quern_error *read_with_clock(const struct reading *reading, const struct format *format,
                             const struct layout *layout)
{
    struct clock *clock = reading->clock;
    bool is_required = time_is_required(clock->settings);
    if (is_required && !layout->timing)
        return refuse_timeless(format, layout);
    TRY(needs_first_pass(clock, layout) ? read_twice(reading, layout) : layout->read(reading));
    return is_required && !clock->has_begun ? refuse_timeless(format, layout) : NULL;
}
