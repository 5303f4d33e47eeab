// The table of formats, and what follows from it: names, messages, hooks and detection.
#include "formats/format.h"

#include <sys/stat.h>

#include "formats/bcc/bcc.h"
#include "formats/bpftrace/bpftrace.h"
#include "formats/callgrind/callgrind.h"
#include "formats/dhat/dhat.h"
#include "formats/dtrace/dtrace.h"
#include "formats/firefox/firefox.h"
#include "formats/folded/folded.h"
#include "formats/foreign.h"
#include "formats/gperftools/gperftools.h"
#include "formats/gprof/gprof.h"
#include "formats/heaptrack/heaptrack.h"
#include "formats/jemalloc/jemalloc.h"
#include "formats/jfr/jfr.h"
#include "formats/json_family.h"
#include "formats/mangled.h"
#include "formats/massif/massif.h"
#include "formats/perf/perf.h"
#include "formats/perf_data/perf_data.h"
#include "formats/pprof/pprof.h"
#include "formats/pstats/pstats.h"
#include "formats/speedscope/speedscope.h"
#include "formats/stackprof/stackprof.h"
#include "formats/timed_read.h"
#include "formats/trace_event/trace.h"
#include "formats/v8/v8.h"
#include "formats/xray/xray.h"
#include "model/builder.h"
#include "model/inlined.h"
#include "model/remap.h"

// clang-format off
const struct format formats[] = {
    {"jfr", "JFR",
     .layouts = {{EVIDENCE_MAGIC, jfr_detect, jfr_read, TIMING_STREAMED}}},
    {"xray", "XRay",
     .layouts = {{EVIDENCE_MAGIC, xray_detect, xray_read, TIMING_SCATTERED},
                 {EVIDENCE_HEADER, xray_yaml_detect, xray_yaml_read, TIMING_SCATTERED},
                 {EVIDENCE_GUESS, xray_headerless_detect, xray_headerless_read}},
     .hooks = &xray_hooks, .durations_in = "an XRay trace in basic or FDR mode",
     .merges_as = "xray-profile"},
    {"perf", "perf",
     .layouts = {{EVIDENCE_MAGIC, perf_data_detect, perf_data_read, TIMING_STREAMED},
                 {EVIDENCE_LINES, perf_detect, perf_read, TIMING_STREAMED}},
     .omits_parameters = true, .file_in_folder = "data"},
    {"pprof", "pprof",
     .layouts = {{EVIDENCE_STRUCTURE, pprof_detect, pprof_read}}, .omits_parameters = true,
     .write = pprof_write, .written_shape = SHAPE_STACKS, .written_detail = DETAIL_INSTRUCTIONS,
     .writes_labels = true, .writes_mappings = true, .writes_binary = true, .extensions = {".pprof", ".pb"}},
    {"v8", "V8 profiles", .family = "json",
     .layouts = {{EVIDENCE_STRUCTURE, json_detect, json_read, TIMING_HELD}}, .json = &v8_json},
    {"trace_event", "trace events", .family = "json",
     .layouts = {{EVIDENCE_STRUCTURE, json_detect, json_read, TIMING_HELD}}, .json = &trace_json,
     .durations_in = "trace events with spans"},
    {"gprof", "gprof",
     .layouts = {{EVIDENCE_HEADER, gprof_detect, gprof_read}}},
    {"callgrind", "Callgrind",
     .layouts = {{EVIDENCE_HEADER, callgrind_detect, callgrind_read}},
     .write = callgrind_write, .written_shape = SHAPE_GRAPH, .written_detail = DETAIL_INSTRUCTIONS,
     .writes_arcs = true, .extensions = {".callgrind"}},
    // It is a dialect of Callgrind, which only the reader can tell.
    {"cachegrind", "Cachegrind",
     .layouts = {{EVIDENCE_HEADER, NULL, callgrind_read}}, .starts_batch = cachegrind_is_likely,
     .write = cachegrind_write, .written_shape = SHAPE_GRAPH, .written_detail = DETAIL_LINES,
     .writes_comparison = true, .extensions = {".cachegrind"}},
    {"folded", "folded stacks",
     .layouts = {{EVIDENCE_FALLBACK, folded_detect, folded_read}},
     .hooks = &folded_hooks, .holds_comparison = folded_holds_comparison,
     .write = folded_write, .written_shape = SHAPE_STACKS, .writes_one_event = true,
     .writes_comparison = true, .extensions = {".folded", ".collapsed"}},
    {"speedscope", "speedscope files", .family = "json",
     .layouts = {{EVIDENCE_STRUCTURE, json_detect, json_read, TIMING_HELD}}, .json = &speedscope_json,
     .durations_in = "an evented speedscope profile in a unit of time",
     .write = speedscope_write, .written_shape = SHAPE_STACKS, .extensions = {".json"},
     .writes_time_order = true},
    {"firefox", "Firefox profiles", .family = "json",
     .layouts = {{EVIDENCE_STRUCTURE, json_detect, json_read, TIMING_HELD}}, .json = &firefox_json},
    {"stackprof", "stackprof", .family = "json",
     .layouts = {{EVIDENCE_STRUCTURE, json_detect, json_read, TIMING_HELD}}, .json = &stackprof_json},
    {"dhat", "DHAT", .family = "json",
     .layouts = {{EVIDENCE_STRUCTURE, json_detect, json_read, TIMING_HELD}}, .json = &dhat_json},
    {"heaptrack", "heaptrack",
     .layouts = {{EVIDENCE_HEADER, heaptrack_detect, heaptrack_read, TIMING_STREAMED}}},
    {"massif", "Massif",
     .layouts = {{EVIDENCE_HEADER, massif_detect, massif_read, TIMING_STREAMED}}},
    {"gperftools", "gperftools",
     .layouts = {{EVIDENCE_HEADER, gperftools_cpu_detect, gperftools_cpu_read},
                 {EVIDENCE_HEADER, gperftools_heap_detect, gperftools_heap_read}}},
    {"jemalloc", "jemalloc",
     .layouts = {{EVIDENCE_HEADER, jemalloc_detect, jemalloc_read}}},
    {"pstats", "cProfile",
     .layouts = {{EVIDENCE_MAGIC, pstats_detect, pstats_read}}},
    {"bpftrace", "bpftrace",
     .layouts = {{EVIDENCE_HEADER, bpftrace_detect, bpftrace_read}}},
    {"bcc", "BCC",
     .layouts = {{EVIDENCE_HEADER, bcc_detect, bcc_read}}},
    {"dtrace", "DTrace",
     .layouts = {{EVIDENCE_HEADER, dtrace_detect, dtrace_read}}},
    // It is read back as "json".
    {"trace", "Chrome traces",
     .write = trace_write, .written_shape = SHAPE_STACKS, .writes_one_event = true,
     .writes_time_order = true, .writes_only_time_order = true},
    // It is read back as "xray".
    {"xray-profile", "XRay profiles",
     .write = xray_profile_write, .written_shape = SHAPE_STACKS,
     .written_detail = DETAIL_INSTRUCTIONS, .writes_one_event = true, .writes_binary = true,
     .extensions = {".xray"}},
};
// clang-format on
const size_t format_count = COUNT_OF(formats);
_Static_assert(COUNT_OF(formats) <= MAX_FORMATS, "MAX_FORMATS is too small");

static const char *family_of(const struct format *format)
{
    return format->family ? format->family : format->name;
}

static size_t layout_count(const struct format *format)
{
    size_t count = 0;
    while (count < MAX_LAYOUTS && format->layouts[count].read)
        count++;
    return count;
}

const struct format *format_named(const char *name)
{
    for (size_t i = 0; i < format_count; i++)
        if (!strcmp(formats[i].name, name) || !strcmp(family_of(&formats[i]), name))
            return &formats[i];
    return NULL;
}

const struct format *format_of_path(const char *path)
{
    for (size_t i = 0; i < format_count; i++)
        for (size_t j = 0; j < COUNT_OF(formats[i].extensions); j++)
            if (formats[i].extensions[j] && output_has_extension(path, formats[i].extensions[j]))
                return &formats[i];
    return NULL;
}

const char *format_read_name(const struct format *format)
{
    const char *name = family_of(format);
    return layout_count(format) && format_named(name) == format ? name : NULL;
}

bool format_is_read(const char *name)
{
    const struct format *format = format_named(name);
    return format && span_is(span_of(format_read_name(format)), name);
}

quern_error *formats_begin(struct format_states *states, const struct read_settings *settings)
{
    for (size_t i = 0; i < format_count; i++)
        if (formats[i].hooks)
            TRY(formats[i].hooks->begin(settings, &states->shared[i]));
    return NULL;
}

static bool wants_retry(const struct format_states *states, size_t row)
{
    return states->shared[row] && formats[row].hooks->wants_retry(states->shared[row]);
}

bool formats_want_retry(const struct format_states *states)
{
    for (size_t i = 0; i < format_count; i++)
        if (wants_retry(states, i))
            return true;
    return false;
}

quern_error *formats_retry(struct format_states *states, bool can_read_again,
                           struct warnings *warnings)
{
    for (size_t i = 0; i < format_count; i++)
        if (wants_retry(states, i))
            TRY(formats[i].hooks->retry(states->shared[i], can_read_again, warnings));
    return NULL;
}

void formats_end(struct format_states *states)
{
    for (size_t i = 0; i < format_count; i++)
        if (states->shared[i])
            formats[i].hooks->end(states->shared[i]);
}

quern_error *reading_salvage(const struct reading *reading, quern_error *error)
{
    error = input_explain(reading->input, error);
    if (!error_is_damage(error))
        return error;
    if (!reading->settings->salvage) {
        error->kind = ERROR_REFUSED_DAMAGE;
        return error_append(error, "; --salvage keeps what precedes the damage");
    }
    reading->profile->origin.is_salvaged = true;
    error = error_at(error, "%s", reading->input->name);
    if (!error_is_damage(error))
        return error;
    quern_error *failure =
        warn(&reading->profile->warnings, 1, "%s; kept what precedes the damage", error->message);
    quern_error_free(error);
    return failure;
}

quern_error *reading_salvage_if(const struct reading *reading, bool has_costs, quern_error *error)
{
    if (has_costs || reading->settings->salvage)
        return reading_salvage(reading, error);
    error = input_explain(reading->input, error);
    if (error_is_damage(error))
        error->kind = ERROR_REFUSED_DAMAGE;
    return error;
}

/// Appends "a, b and c" to the message, with `last_joint` in place of " and ".
static quern_error *append_list(quern_error *error, const char *const *items, size_t count,
                                const char *last_joint)
{
    for (size_t i = 0; i < count; i++)
        error = error_append(error, "%s%s", !i ? "" : i + 1 < count ? ", " : last_joint, items[i]);
    return error;
}

quern_error *error_unknown_format(void)
{
    const char *titles[MAX_FORMATS];
    size_t count = 0;
    for (size_t i = 0; i < format_count; i++)
        if (layout_count(&formats[i]))
            titles[count++] = formats[i].title;
    quern_error *error = error_new("the format is unknown; quern reads ");
    return error_append(append_list(error, titles, count, " and "),
                        ", plain or compressed with gzip or zstd");
}

quern_error *error_no_durations(void)
{
    const char *files[MAX_FORMATS];
    size_t count = 0;
    for (size_t i = 0; i < format_count; i++)
        if (formats[i].durations_in)
            files[count++] = formats[i].durations_in;
    return append_list(error_new("it holds no single calls; latencies need "), files, count,
                       " or ");
}

/// The first layout of `format` that has this evidence and recognises the input, or NULL.
static const struct layout *detect_at(struct input *input, const struct format *format,
                                      enum evidence evidence)
{
    for (size_t i = 0; i < layout_count(format); i++) {
        const struct layout *layout = &format->layouts[i];
        if (layout->evidence == evidence && layout->detect && layout->detect(input))
            return layout;
    }
    return NULL;
}

/// `*format` is the only one to try, or NULL for all; it becomes that of the layout returned.
static const struct layout *detect(struct input *input, const struct format **format)
{
    const struct format *named = *format, *first = named ? named : formats,
                        *end = named ? named + 1 : formats + format_count;
    for (enum evidence evidence = 0; evidence < EVIDENCE_LEVELS; evidence++) {
        for (const struct format *row = first; row < end; row++) {
            const struct layout *layout = detect_at(input, row, evidence);
            if (layout) {
                *format = row;
                return layout;
            }
        }
    }
    return named ? &named->layouts[layout_count(named) - 1] : NULL;
}

quern_error *format_open(struct input *input, const char *path, struct progress *progress,
                         struct arena *arena)
{
    struct stat status;
    bool is_folder = strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode);
    for (size_t i = 0; i < format_count && is_folder; i++) {
        struct span inner;
        if (!formats[i].file_in_folder)
            continue;
        TRY(arena_format(arena, &inner, "%s/%s", path, formats[i].file_in_folder));
        if (stat(inner.data, &status) || !S_ISREG(status.st_mode))
            continue;
        TRY(input_open(input, inner.data, progress));
        if (detect_at(input, &formats[i], EVIDENCE_MAGIC))
            return NULL;
        input_close(input);
    }
    return input_open(input, path, progress);
}

/// Sets `*found` to the input's format.
static quern_error *run_reader(struct reading *reading, const char *name,
                               const struct format_states *states, const struct format **found)
{
    struct input *input = reading->input;
    quern_profile *profile = reading->profile;
    const struct format *format = name ? format_named(name) : NULL;
    const struct layout *layout = !name || format_is_read(name) ? detect(input, &format) : NULL;
    const struct foreign_kind *foreign =
        !layout || layout->evidence == EVIDENCE_FALLBACK ? foreign_detect(input) : NULL;
    if (!layout)
        return input_explain(input, foreign ? error_foreign(foreign) : error_unknown_format());
    *found = format;
    // Which of the formats in JSON it is shows only as it is read.
    if (reading->settings->keep_durations && !format->durations_in && !format->json)
        return error_no_durations();
    reading->shared = states->shared[format - formats];
    profile->graph.detail = reading->settings->detail;
    profile->origin = (struct origin){
        .format = family_of(format), .inputs = 1, .parts = 1, .modified = input->modified};
    TRY(build_text(profile, span_of(input->name), &profile->origin.first_input));
    quern_error *error = read_with_clock(reading, format, layout);
    if (error && foreign && error != error_no_memory())
        error = error_first(error_foreign(foreign), error);
    return error ? input_explain(input, error) : reading_salvage(reading, NULL);
}

quern_error *format_measure(const struct reading *reading, const char *name,
                            const struct format_states *states, struct interval *extent)
{
    SCOPED(clock_free) struct clock clock = {&reading->settings->time, reading->profile, true};
    struct reading timed = *reading;
    const struct format *format;
    int64_t end;
    timed.clock = &clock;
    TRY(run_reader(&timed, name, states, &format));
    return clock_kept_extent(&clock, extent, &end);
}

quern_error *format_read(const struct reading *reading, const char *name,
                         const struct format_states *states)
{
    quern_profile *profile = reading->profile;
    SCOPED(clock_free) struct clock clock = {&reading->settings->time, profile};
    struct reading timed = *reading;
    const struct format *format = NULL;
    timed.clock = &clock;
    TRY(run_reader(&timed, name, states, &format));
    if (reading->settings->inlining == INLINING_HIDDEN)
        TRY(stacks_hide_inlined(profile));
    // The sample that was cut short may have left frames behind.
    if (profile->origin.is_salvaged && profile->shape == SHAPE_STACKS)
        TRY(stacks_drop_unused(profile));
    TRY(profile_sum_totals(profile));
    TRY(clock_finish(&clock));
    return reading->settings->raw_names ? NULL
                                        : demangle_functions(reading, format->omits_parameters);
}
