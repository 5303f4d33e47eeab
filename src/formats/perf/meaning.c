#include "formats/perf/meaning.h"

#include "formats/perf/line.h"
#include "model/events.h"

quern_error *perf_events_start(quern_profile *profile)
{
    uint32_t event;
    profile->shape = SHAPE_STACKS;
    return event_intern(profile, SPAN("samples"), NULL, &event);
}

quern_error *perf_event_intern(quern_profile *profile, struct span written, bool has_period,
                               uint32_t *event)
{
    SCOPED(array_free) byte_array plain = {0};
    TRY(plain_event_name(written, &plain));
    struct span name = plain.count ? bytes_span(&plain) : written;
    bool is_time = has_period && (span_is(name, "cpu-clock") || span_is(name, "task-clock"));
    return event_intern(profile, name, is_time ? "nanoseconds" : NULL, event);
}

void perf_events_finish(quern_profile *profile)
{
    profile->default_event = event_count(profile) > 1;
    // With several events, the samples count all of them.
    if (event_count(profile) == 2)
        profile->events.items[1].counted_by = profile->events.items[PERF_SAMPLES].name;
}

enum frame_type perf_frame_type(struct span object)
{
    struct span name = span_base_name(object);
    if (span_starts_with(name, SPAN("[kernel.")) || span_starts_with(name, SPAN("vmlinux")) ||
        span_ends_with(name, SPAN(".ko")) || span_search(name, SPAN(".ko.")))
        return FRAME_KERNEL;
    bool is_jit = (span_starts_with(name, SPAN("perf-")) && span_ends_with(name, SPAN(".map"))) ||
                  span_starts_with(name, SPAN("jitted-"));
    return is_jit ? FRAME_JIT : FRAME_PLAIN;
}
