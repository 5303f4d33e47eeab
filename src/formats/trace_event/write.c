// Writes a complete event for each span, in the order in which they begin.
#include "formats/trace_event/trace.h"
#include "io/json_writer.h"
#include "model/tracks.h"

struct track_ids {
    uint64_t process, thread;
};

/// Viewers want numbers. A thread without one of its own gets a number that no other thread has.
static quern_error *number_tracks(struct tracks *tracks, struct track_ids **ids)
{
    uint64_t largest = 0;
    TRY(arena_new(&tracks->arena, ids, tracks->list.count));
    for (size_t i = 0; i < tracks->list.count; i++) {
        struct track_ids *own = &(*ids)[i];
        if (!span_to_u64(tracks->list.items[i].thread, &own->thread) || own->thread > INT32_MAX)
            own->thread = UINT64_MAX;
        else
            largest = MAX(largest, own->thread);
    }
    for (size_t i = 0; i < tracks->list.count; i++) {
        struct track_ids *own = &(*ids)[i];
        struct span process = tracks->list.items[i].process;
        bool has_process = span_to_u64(process, &own->process) && own->process <= INT32_MAX;
        own->process = has_process ? own->process : 1;
        if (own->thread == UINT64_MAX || (process.size && !has_process) ||
            tracks->list.items[i].repeats_ids)
            own->thread = ++largest;
    }
    return NULL;
}

static void open_event(struct json_writer *json, const char *phase, struct span name,
                       struct track_ids ids)
{
    json_break(json);
    json_object(json, NULL);
    json_string(json, "ph", span_of(phase));
    json_string(json, "name", name);
    json_uint(json, "pid", ids.process);
    json_uint(json, "tid", ids.thread);
}

static void write_name(struct json_writer *json, const struct track *track, struct track_ids ids)
{
    uint64_t number;
    bool has_own_id = span_to_u64(track->thread, &number) && number == ids.thread;
    struct span name = track->name.size || has_own_id ? track->name : track->thread;
    if (!name.size)
        return;
    open_event(json, "M", SPAN("thread_name"), ids);
    json_object(json, "args");
    json_string(json, "name", name);
    json_close(json);
    json_close(json);
}

static void write_microseconds(struct json_writer *json, const char *key, int64_t nanoseconds)
{
    char text[32], *point = put_u64(text, (uint64_t)nanoseconds / 1000),
                   *end = put_u64(point, 1000 + (uint64_t)nanoseconds % 1000);
    *point = '.';
    json_raw(json, key);
    output_span(json->output, span_between(text, end));
}

/// An outer span has the lower place, which is all that tells it from an inner one as long as it.
static int compare_starts(const void *a, const void *b, void *context)
{
    const struct track_span *spans = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(spans[left].start, spans[right].start);
    return order ? order : ORDER(left, right);
}

quern_error *trace_write(quern_profile *profile, const struct write_settings *settings,
                         struct output *output)
{
    SCOPED(tracks_free) struct tracks tracks = {0};
    struct json_writer json = {output};
    struct track_ids *ids;
    uint32_t *order;
    if (!settings->in_time_order)
        return error_usage(
            "trace events need the order in time, which this profile was read without");
    TRY(tracks_make(&tracks, profile, settings->event));
    TRY(number_tracks(&tracks, &ids));
    if (tracks.spans.count >= NO_INDEX)
        return error_new("the trace would have more than 2^32 spans; take a range of its time");
    TRY(arena_new(&tracks.arena, &order, tracks.spans.count));
    for (uint32_t i = 0; i < tracks.spans.count; i++)
        order[i] = i;
    sort_items(order, tracks.spans.count, sizeof *order, compare_starts, tracks.spans.items);

    json_object(&json, NULL);
    json_string(&json, "displayTimeUnit", SPAN("ns"));
    json_array(&json, "traceEvents");
    for (size_t i = 0; i < tracks.list.count; i++)
        write_name(&json, &tracks.list.items[i], ids[i]);
    for (size_t i = 0; i < tracks.spans.count && !output->fault; i++) {
        struct track_span span = tracks.spans.items[order[i]];
        open_event(&json, "X",
                   function_name(profile, stack_location(profile, span.stack)->function),
                   ids[span.track]);
        write_microseconds(&json, "ts", span.start);
        write_microseconds(&json, "dur", span.end - span.start);
        json_close(&json);
    }
    json_finish(&json);
    return NULL;
}
