#include "formats/format.h"

#include "formats/callgrind/callgrind.h"
#include "formats/folded/folded.h"
#include "formats/jfr/jfr.h"
#include "formats/json_kind.h"
#include "formats/perf/perf.h"
#include "formats/pprof/pprof.h"
#include "formats/xray/xray.h"
#include "model/builder.h"

// clang-format off
const struct format formats[] = {
    {"jfr", jfr_detect, jfr_read},
    {"xray", xray_detect, xray_read, .has_durations = true, .merges_as = "xray-profile"},
    {"perf", perf_data_detect, perf_data_read},
    {"pprof", pprof_detect, pprof_read,
     .write = pprof_write, .written_shape = SHAPE_STACKS, .written_detail = DETAIL_LINES,
     .writes_labels = true, .extensions = {".pprof", ".pb"}},
    {"json", json_detect, json_read},
    {"callgrind", callgrind_detect, callgrind_read,
     .write = callgrind_write, .written_shape = SHAPE_GRAPH, .written_detail = DETAIL_INSTRUCTIONS,
     .writes_arcs = true, .extensions = {".callgrind"}},
    {"cachegrind", NULL, callgrind_read,
     .write = cachegrind_write, .written_shape = SHAPE_GRAPH, .written_detail = DETAIL_LINES,
     .writes_comparison = true, .extensions = {".cachegrind"}},
    {"xray", xray_yaml_detect, xray_yaml_read, .has_durations = true},
    {"perf", perf_detect, perf_read},
    {"xray", xray_headerless_detect, xray_headerless_read},
    {"folded", folded_detect, folded_read,
     .write = folded_write, .written_shape = SHAPE_STACKS, .writes_one_event = true,
     .writes_comparison = true,
     .holds_comparison = folded_holds_comparison, .extensions = {".folded", ".collapsed"}},
    {"speedscope",
     .write = speedscope_write, .written_shape = SHAPE_STACKS, .extensions = {".json"}},
    {"xray-profile",
     .write = xray_profile_write, .written_shape = SHAPE_STACKS,
     .written_detail = DETAIL_INSTRUCTIONS, .writes_one_event = true, .extensions = {".xray"}},
};
// clang-format on
const size_t format_count = COUNT_OF(formats);

const struct format *format_named(const char *name)
{
    for (size_t i = 0; i < format_count; i++)
        if (!strcmp(formats[i].name, name))
            return &formats[i];
    return NULL;
}

quern_error *reading_salvage(const struct reading *reading, quern_error *error)
{
    error = input_explain(reading->input, error);
    if (!error_is_damage(error))
        return error;
    if (!reading->settings->salvage) {
        error->kind = ERROR_FAILURE;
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

/// With a name, the last of its rows gets what none of them recognises.
static const struct format *detect(struct input *input, const char *name)
{
    const struct format *last = NULL;
    for (const struct format *format = formats; format < formats + format_count; format++) {
        if (name && strcmp(format->name, name) != 0)
            continue;
        if (format->detect && format->detect(input))
            return format;
        last = name ? format : NULL;
    }
    return last;
}

quern_error *error_unknown_format(void)
{
    return error_new("the format is unknown; quern reads Callgrind, Cachegrind, perf, pprof, JFR, "
                     "XRay, JSON profiles "
                     "and folded stacks, plain or compressed with gzip or zstd");
}

quern_error *error_no_durations(void)
{
    return error_new("it holds no single calls; latencies need an XRay trace in basic or FDR mode");
}

quern_error *format_read(const struct reading *reading, const char *name)
{
    struct input *input = reading->input;
    quern_profile *profile = reading->profile;
    const struct format *format = detect(input, name);
    if (!format || !format->read)
        return input_explain(input, error_unknown_format());
    if (reading->settings->keep_durations && !format->has_durations)
        return error_no_durations();
    profile->graph.detail = reading->settings->detail;
    profile->origin = (struct origin){
        .format = format->name, .inputs = 1, .parts = 1, .modified = input->modified};
    TRY(build_text(profile, span_of(input->name), &profile->origin.first_input));
    quern_error *error = format->read(reading);
    if (error)
        return input_explain(input, error);
    TRY(reading_salvage(reading, NULL));
    return profile_sum_totals(profile);
}
