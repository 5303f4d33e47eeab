// Async spans, which cost nothing and are kept only to be drawn. They need not nest, so a "b" and
// an "e" are paired in the order of the file, by their process, category, id and name.
#include "formats/trace_event/trace.h"

quern_error *trace_add_async(struct document *document, struct trace *trace, struct async_key key,
                             bool begins, int64_t time)
{
    uint32_t id;
    if (document->reading->settings->time.timeline != TIMELINE_IF_ANY || time == NO_TIME)
        return NULL;
    TRY(set_intern(&trace->async_keys, &key, &id));
    TRY(array_resize(&trace->latest_async, trace->async_keys.count));
    uint32_t *latest = &trace->latest_async.items[id];
    if (begins) {
        TRY(pull_push(&document->pull, &trace->async_marks,
                      (struct async_mark){{time, NO_TIME, key.name}, *latest}));
        *latest = (uint32_t)trace->async_marks.count;
    } else if (*latest) {
        trace->async_marks.items[*latest - 1].span.to = time;
        *latest = trace->async_marks.items[*latest - 1].outer;
    }
    return NULL;
}

quern_error *trace_keep_async(struct document *document, const struct trace *trace)
{
    const struct clock *clock = document->reading->clock;
    for (size_t i = 0; clock_keeps_timeline(clock) && i < trace->async_marks.count; i++) {
        struct async_span span = trace->async_marks.items[i].span;
        if (span.to < span.from)
            continue;
        span.from = clock_offset(clock, span.from);
        span.to = clock_offset(clock, span.to);
        TRY(array_push(&document->profile->stacks.timeline.async_spans, span));
    }
    return NULL;
}
