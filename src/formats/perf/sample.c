#include "formats/perf/sample.h"

#include "formats/perf/meaning.h"
#include "model/builder.h"

#define UNKNOWN SPAN("[unknown]")

quern_error *samples_start(struct samples *samples, const struct reading *reading)
{
    *samples = (struct samples){reading, reading->profile};
    return perf_events_start(reading->profile);
}

quern_error *samples_frame(struct samples *samples, const struct frame_text *text,
                           struct perf_frame *frame)
{
    *frame = (struct perf_frame){text->address, .location = NO_INDEX,
                                 .is_inlined = span_is(text->object, "inlined"),
                                 .names_object = text->object.size > 0};
    struct span object =
        frame->is_inlined || span_equals(text->object, UNKNOWN) ? SPAN("") : text->object;
    TRY(build_text(samples->profile, object, &frame->object));
    if (text->symbol.size && !span_equals(text->symbol, UNKNOWN))
        return build_text(samples->profile, text->symbol, &frame->name);
    return build_nameless(samples->profile, object, &frame->name);
}

quern_error *samples_locate(struct samples *samples, struct perf_frame *frame)
{
    struct span object = profile_text(samples->profile, frame->object);
    struct location location = {.file = frame->file, .line = frame->line, .type = FRAME_INLINED};
    if (!frame->is_inlined)
        location.type = perf_frame_type(object);
    TRY(build_function(samples->profile,
                       (struct function){.name = frame->name, .object = frame->object},
                       &location.function));
    return build_location(samples->profile, location, &frame->location);
}

static quern_error *find_event(struct samples *samples, const struct header *header)
{
    struct span written = header->event.size   ? header->event
                          : header->has_period ? SPAN("period")
                                               : SPAN("");
    uint32_t id;
    TRY(pool_intern(&samples->events, written, &id));
    TRY(array_resize(&samples->event_of, pool_count(&samples->events)));
    if (id && !samples->event_of.items[id])
        TRY(perf_event_intern(samples->profile, written, header->has_period,
                              &samples->event_of.items[id]));
    samples->event = samples->event_of.items[id];
    return NULL;
}

static quern_error *read_time(struct samples *samples, struct span seconds)
{
    enum { TO_NANOSECONDS = 9 };
    struct clock *clock = samples->reading->clock;
    if (!seconds.size || !span_to_decimal(seconds, TO_NANOSECONDS, &samples->time))
        return clock_stop(clock, "this sample has no time; give perf script the field, as in "
                                 "-F +time");
    clock_reach(clock, samples->time);
    return clock_begin(clock, samples->time, NANOSECONDS_PER_SECOND);
}

quern_error *samples_open(struct samples *samples, const struct header *header)
{
    const char *const keys[] = {LABEL_THREAD_NAME, LABEL_PROCESS_ID, LABEL_THREAD_ID, LABEL_CPU};
    const struct span values[] = {header->command, header->process, header->thread, header->cpu};
    struct label labels[COUNT_OF(keys)];
    size_t count = 0;
    if (header->has_period && header->period > INT64_MAX)
        return error_overflow();
    samples->period = header->has_period ? (int64_t)header->period : 1;
    samples->frames.count = samples->locations.count = 0;
    TRY(find_event(samples, header));
    if (clock_is_wanted(samples->reading->clock))
        TRY(read_time(samples, header->time));
    for (size_t i = 0; i < COUNT_OF(keys) && samples->reading->settings->keep_labels; i++)
        if (values[i].size)
            TRY(build_text_label(samples->profile, keys[i], values[i], &labels[count++]));
    return build_label_set(samples->profile, labels, count, &samples->labels);
}

struct object_key {
    uint64_t address, name; ///< One of the two is 0.
};

/// An inlined frame has the object of a frame at its address, or else of one with its name.
/// Otherwise a recursion through it would count twice.
static quern_error *give_objects(struct samples *samples)
{
    SCOPED_SET(struct object_key) keys = {0};
    SCOPED(array_free) index_array objects = {0};
    struct perf_frame *first = samples->frames.items, *end = first + samples->frames.count;
    for (int by_name = 0; by_name < 2; by_name++) {
        for (int gives = 1; gives >= 0; gives--) {
            for (struct perf_frame *frame = first; frame < end; frame++) {
                struct object_key key = {by_name ? 0 : frame->address, by_name ? frame->name : 0};
                uint32_t place = set_find(&keys, &key);
                if (gives && frame->object && place == NO_INDEX) {
                    TRY(set_intern(&keys, &key, &place));
                    TRY(array_push(&objects, frame->object));
                } else if (!gives && frame->is_inlined && !frame->object && place != NO_INDEX) {
                    frame->object = objects.items[place];
                }
            }
        }
    }
    return NULL;
}

static quern_error *locate_frames(struct samples *samples)
{
    if (!samples->frames.count) {
        TRY(array_resize(&samples->frames, 1));
        TRY(samples_frame(samples, &(struct frame_text){0}, samples->frames.items));
    }
    size_t depth = samples->frames.count;
    bool has_inlined = false;
    for (size_t i = 0; i < depth; i++)
        has_inlined |= samples->frames.items[i].is_inlined;
    if (has_inlined)
        TRY(give_objects(samples));
    TRY(array_reserve(&samples->locations, depth));
    for (size_t i = 0; i < depth; i++) {
        struct perf_frame *frame = &samples->frames.items[depth - 1 - i];
        // perf calls a real frame inlined if its symbol has another name than its debug entry.
        if (samples->reading->settings->inlining == INLINING_HIDDEN &&
            (!i || frame[1].address != frame->address))
            frame->is_inlined = false;
        if (frame->location == NO_INDEX)
            TRY(samples_locate(samples, frame));
        samples->locations.items[i] = frame->location;
    }
    samples->locations.count = depth;
    return NULL;
}

static quern_error *find_stack(struct samples *samples, uint32_t *stack)
{
    if (!samples->locations.count)
        TRY(locate_frames(samples));
    return tree_follow(&samples->profile->stacks.tree, &samples->trail, samples->locations.items,
                       samples->locations.count, stack);
}

quern_error *samples_close(struct samples *samples)
{
    struct clock *clock = samples->reading->clock;
    struct sample sample = {
        .labels = samples->labels,
        .costs = (int64_t[]){1, samples->period},
        .events = (uint32_t[]){PERF_SAMPLES, samples->event},
        .event_count = samples->event == PERF_SAMPLES ? 1 : 2,
    };
    samples->has_any = true;
    if (clock_keeps(clock, samples->time))
        TRY(find_stack(samples, &sample.stack));
    return clock_add_sample(clock, &sample, samples->time);
}

void samples_free(struct samples *samples)
{
    array_free(&samples->frames);
    pool_free(&samples->events);
    array_free(&samples->event_of);
    array_free(&samples->locations);
    array_free(&samples->trail);
}
