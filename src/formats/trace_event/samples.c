// The samples and stack frames that Hermes writes beside its trace events.
#include "formats/trace_event/trace.h"
#include "formats/v8/timed_samples.h"

static quern_error *read_sample(struct document *document, struct trace *trace)
{
    struct pull *pull = &document->pull;
    struct trace_sample sample = {.time = NO_TIME, .weight = 1, .place = pull_place(pull)};
    struct trace_key thread = {0};
    for (pull_open(pull, '{'); pull_member(pull);) {
        if (pull_key_is(pull, "ts"))
            sample.time = pull_number(pull, FROM_MICROSECONDS);
        else if (pull_key_is(pull, "weight"))
            sample.weight = pull_number(pull, 0);
        else if (pull_key_is(pull, "sf"))
            TRY(document_id(document, &sample.frame_id));
        else
            TRY(trace_read_thread_member(document, &thread));
    }
    TRY(pull_check(pull));
    TRY(trace_thread(trace, thread, &sample.thread));
    return pull_push(&document->pull, &trace->samples, sample);
}

quern_error *trace_read_samples(struct document *document, struct trace *trace)
{
    struct pull *pull = &document->pull;
    for (pull_open(pull, '['); pull_item(pull);)
        TRY(read_sample(document, trace));
    return NULL;
}

static quern_error *read_frame(struct document *document, struct node_table *frames)
{
    struct pull *pull = &document->pull;
    TRY(nodes_open(document, frames, NO_INDEX));
    struct call_node *node = &array_last(&frames->nodes);
    TRY(document_id_of(document, bytes_span(&pull->key), &node->id));
    while (pull_member(pull)) {
        if (pull_key_is(pull, "name"))
            TRY(document_text(document, &node->function.name));
        else if (pull_key_is(pull, "parent"))
            TRY(document_id(document, &node->parent_id));
        else
            pull_skip(pull);
    }
    return NULL;
}

quern_error *trace_read_frames(struct document *document, struct trace *trace)
{
    for (pull_open(&document->pull, '{'); pull_member(&document->pull);)
        TRY(read_frame(document, &trace->frames));
    trace->frames.is_whole = !document->pull.has_failed;
    return NULL;
}

/// Drops the samples from the first damaged one on.
static quern_error *check_samples(struct document *document, struct trace *trace)
{
    for (size_t i = 0; i < trace->samples.count; i++) {
        struct trace_sample sample = trace->samples.items[i];
        const char *fault = NULL;
        if (sample.time == NO_TIME)
            fault = "no 'ts'";
        else if (sample.weight < 0)
            fault = "a negative weight";
        else if (nodes_find(&trace->frames, sample.frame_id) == NO_INDEX)
            fault = "an unknown frame id";
        if (fault) {
            trace->samples.count = i;
            return reading_salvage(document->reading, document_damage(document, sample.place,
                                                                      "this sample has %s", fault));
        }
    }
    return NULL;
}

static int compare_threads(const void *a, const void *b, void *context)
{
    (void)context;
    const struct trace_sample *left = a, *right = b;
    return left->thread != right->thread ? ORDER(left->thread, right->thread)
                                         : ORDER(left->place.byte, right->place.byte);
}

/// Adds the thread of sample `*next`, and moves past it.
static quern_error *add_thread(struct document *document, struct trace *trace, size_t *next)
{
    SCOPED(timed_samples_free) struct timed_samples timed = {0};
    const struct trace_sample *samples = trace->samples.items;
    uint32_t thread = samples[*next].thread;
    uint32_t labels;
    TRY(trace_labels(document, trace, thread, &labels));
    for (; *next < trace->samples.count && samples[*next].thread == thread; ++*next) {
        TRY(array_push(&timed.nodes, nodes_find(&trace->frames, samples[*next].frame_id)));
        TRY(array_push(&timed.times, samples[*next].time));
        TRY(array_push(&timed.weights, samples[*next].weight));
    }
    return add_timed_samples(document, &trace->frames, labels, &timed, NO_TIME);
}

quern_error *trace_build_samples(struct document *document, struct trace *trace)
{
    TRY(nodes_link(document, &trace->frames));
    TRY(check_samples(document, trace));
    TRY(document_add_sampled_events(document, true));
    struct clock *clock = document->reading->clock;
    int64_t start = INT64_MAX;
    for (size_t i = 0; i < trace->samples.count; i++) {
        start = MIN(start, trace->samples.items[i].time);
        clock_reach(clock, trace->samples.items[i].time);
    }
    TRY(clock_begin(clock, start, NANOSECONDS_PER_SECOND));
    sort_items(trace->samples.items, trace->samples.count, sizeof(struct trace_sample),
               compare_threads, NULL);
    for (size_t next = 0; next < trace->samples.count;)
        TRY(add_thread(document, trace, &next));
    return NULL;
}
