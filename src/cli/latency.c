#include "render/data/latency.h"
#include "render/text/latency.h"

#include "cli/command.h"
#include "formats/xray/xray.h"
#include "model/events.h"

enum { DEFAULT_ROWS = 30 };

static quern_error *run_latency(struct run *run)
{
    enum table_format format;
    TRY(open_table_output(run, AS_JSON | AS_CSV, &format));
    TRY(run_query(run, (struct needs){DETAIL_INSTRUCTIONS, .durations = true}));
    const quern_profile *profile = &run->query.profile;
    uint32_t event = latency_event(profile);
    if (event_find(profile, SPAN(XRAY_EVENT)) != NO_INDEX && !profile->origin.has_function_ids)
        return error_usage(
            "XRay's ticks and the times of other traces do not add up; name them apart");
    SCOPED(array_free) latency_rows rows = {0};
    TRY(latency_make(&run->query.profile, (enum latency_column)run->options.latency_sort, &rows));
    size_t top = count_or(run->options.top, format == AS_TEXT ? DEFAULT_ROWS : 0),
           shown = top ? MIN(top, rows.count) : rows.count;
    if (format == AS_TEXT)
        return latency_print(&run->query.profile, &rows, shown, &run->terminal, &run->output);
    (format == AS_JSON ? latency_write_json : latency_write_csv)(&run->query.profile, &rows, shown,
                                                                 &run->output);
    return note_filters(run, event);
}

const struct command latency_command = {
    .name = "latency",
    .id = LATENCY,
    .operands = "FILE...",
    .summary = "Show how long the calls in a trace took",
    .description =
        "Shows how long the calls of each function took: their count, and their minimum,\n"
        "median, 90th percentile, 99th percentile, maximum and total duration. It reads\n"
        "XRay traces, trace events with spans, and evented speedscope profiles.\n",
    .examples = "  quern latency --binary ./app xray-log.app.*\n"
                "  quern latency --sort p99 --top 10 --instr-map map.yaml trace.xray\n",
    .run = run_latency,
};
