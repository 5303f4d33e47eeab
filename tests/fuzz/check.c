#include "fuzz/check.h"

#include "analysis/transform/keep_time.h"
#include "model/events.h"
#include "model/share.h"
#include "query/load.h"
#include "query/save.h"
#include "render/data/report.h"

static bool self_costs_add_up(const struct report *report)
{
    const quern_profile *profile = report->profile;
    for (size_t event = 0; event < event_count(profile); event++) {
        int128 sum = 0;
        for (size_t i = 0; i < report->breakdown.rows.count; i++)
            sum += report->breakdown.rows.items[i].self[event];
        if (sum != profile->totals.items[event])
            return false;
    }
    return true;
}

/// Appends the report, or the reason why there is none.
static const char *describe(const quern_profile *profile, enum breakdown_kind by,
                            struct output *text)
{
    uint32_t events[MAX_EVENTS];
    for (uint32_t event = 0; event < event_count(profile); event++)
        events[event] = event;
    struct event_list all = {events, event_count(profile)};
    SCOPED(report_free) struct report report = {0};
    quern_error *error = report_make(
        &report, profile, &(struct report_settings){.by = by, .shown = all, .sort = all});
    if (error) {
        output_text(text, error->message);
        quern_error_free(error);
        return NULL;
    }
    report_write_json(&report, text);
    return self_costs_add_up(&report) ? NULL : "the self costs do not add up to the total";
}

static void write_every_format(const quern_profile *profile)
{
    for (size_t i = 0; i < format_count && profile->graph.detail != DETAIL_FUNCTIONS; i++) {
        if (!formats[i].write)
            continue;
        SCOPED_QUERY(query);
        SCOPED_OUTPUT(output);
        quern_error *error =
            query_open(&query, &(struct request){needs_of_format(&formats[i])}, profile, NULL);
        if (!error)
            error = query_save(&query, &(struct save_settings){&formats[i]}, &output);
        quern_error_free(error);
    }
}

static const char *read_and_describe(struct span bytes, const struct load_settings *settings,
                                     struct output *text)
{
    SCOPED_PROFILE(profile);
    quern_error *error = load_memory(&profile, "input", bytes, settings);
    if (error) {
        bool names_input = span_starts_with(span_of(error->message), SPAN("input:"));
        // Where a sum overflows depends on how the lines were grouped.
        output_text(text, strstr(error->message, "64 bits") ? "overflow" : error->message);
        quern_error_free(error);
        return names_input ? NULL : "an error does not name its input";
    }
    const char *broken = NULL;
    for (int by = BY_FUNCTION; by <= BY_THREAD && !broken; by++)
        if (by != BY_LINE || settings->read.detail != DETAIL_FUNCTIONS)
            broken = describe(&profile, (enum breakdown_kind)by, text);
    if (!settings->read.portable)
        write_every_format(&profile);
    return broken;
}

/// Leaves the profile empty where it is refused.
static void read_timed(quern_profile *profile, struct span bytes, struct load_settings settings,
                       const char *range)
{
    SCOPED(array_free) time_ranges ranges = {0};
    quern_error *error = range ? time_ranges_add(&ranges, "--time", range) : NULL;
    settings.read.time = (struct time_settings){ranges, TIMELINE_IF_ANY};
    error = error ? error : load_memory(profile, "input", bytes, &settings);
    if (error)
        profile_clear(profile);
    quern_error_free(error);
}

static bool is_sum_over_time(const quern_profile *profile, size_t event)
{
    return !profile->stacks.timeline.is_of_heap || event_kind(profile, event) == EVENT_SUM;
}

static bool timeline_adds_up(const quern_profile *profile)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    for (size_t event = 0; timeline->exists && event < event_count(profile); event++) {
        int128 sum = 0;
        for (size_t i = 0; i < timeline->moments.count; i++)
            sum += cost_row(&timeline->costs, event_count(profile), i)[event];
        if (sum != profile->totals.items[event] && is_sum_over_time(profile, event))
            return false;
    }
    return true;
}

/// The terminal browser takes a range from the timeline, and the command from the reader.
static bool heap_range_agrees(const quern_profile *whole, const quern_profile *read)
{
    const struct timeline *timeline = &read->stacks.timeline;
    if (!timeline->is_of_heap || whole->stacks.timeline.slicing.count ||
        timeline->from >= timeline->to)
        return true;
    SCOPED_PROFILE(part);
    quern_error *error = profile_share(&part, whole);
    if (!error)
        error = profile_keep_time(&part, (struct interval){timeline->from, INT64_MAX});
    bool agrees =
        error || !memcmp(part.totals.items, read->totals.items, array_bytes(&part.totals));
    quern_error_free(error);
    return agrees;
}

static const char *check_time(struct span bytes, const struct load_settings *settings)
{
    SCOPED_PROFILE(whole);
    SCOPED_PROFILE(early);
    SCOPED_PROFILE(late);
    read_timed(&whole, bytes, *settings, NULL);
    if (!whole.stacks.timeline.exists)
        return NULL;
    write_every_format(&whole);
    read_timed(&early, bytes, *settings, "..40%");
    read_timed(&late, bytes, *settings, "40%..");
    if (!timeline_adds_up(&whole) || !timeline_adds_up(&early) || !timeline_adds_up(&late))
        return "a timeline does not add up to the total";
    if (!heap_range_agrees(&whole, &late))
        return "a range of a heap's timeline differs from the range that was read";
    for (size_t event = 0; event < MIN(event_count(&early), event_count(&late)); event++)
        if (is_sum_over_time(&whole, event) &&
            (int128)early.totals.items[event] + late.totals.items[event] !=
                whole.totals.items[event])
            return "two ranges of time do not add up to the whole";
    return NULL;
}

const char *check_input(const char *format, struct span bytes)
{
    // The size picks the options, so that an input is nothing but a file.
    struct load_settings settings = {
        .read = {.detail = (enum detail)(bytes.size % 3),
                 .keep_labels = bytes.size & 1,
                 .keep_mappings = bytes.size & 4,
                 .symbol_paths.symfs = TEST_DATA "/symfs",
                 .inlining = (enum inlining)(bytes.size / 8 % 3),
                 .salvage = bytes.size & 2},
        .format = format,
        .workers = 1,
    };
    SCOPED_OUTPUT(fast);
    SCOPED_OUTPUT(portable);
    const char *broken = read_and_describe(bytes, &settings, &fast);
    broken = broken ? broken : check_time(bytes, &settings);
    if (broken)
        return broken;
    settings.read.portable = true;
    settings.read.piece_size = 1 + bytes.size % 199;
    broken = read_and_describe(bytes, &settings, &portable);
    if (!broken && !span_equals(bytes_span(&fast.buffer), bytes_span(&portable.buffer)))
        return "the result depends on the piece size or on the vector path";
    return broken;
}
