// Sorts trace events by what they hold, and chooses the content to build.
#include "formats/trace_event/trace.h"

#include "io/json_vector.h"

/// What "args" has in "data". Few events have any, so it is kept from one to the next.
struct event_data {
    bool is_used;
    uint32_t start;       ///< The word of startTime.
    struct v8_profile v8; ///< cpuProfile.
    cost_array deltas;    ///< timeDeltas.
};

/// Chrome writes "args" before the members that say what they mean, so all of it is kept.
struct trace_event {
    struct trace_key thread;
    uint32_t name, id, category, given_name;
    int64_t time, duration;
    char phase;
    bool has_average;
    struct event_data *data;
};

static void data_clear(struct event_data *data)
{
    if (!data->is_used)
        return;
    v8_free(&data->v8);
    array_free(&data->deltas);
    *data = (struct event_data){0};
}

static void release(void *records)
{
    struct trace *trace = records;
    set_free(&trace->thread_keys);
    for (size_t i = 0; i < trace->threads.count; i++)
        array_free(&trace->threads.items[i].marks);
    array_free(&trace->threads);
    set_free(&trace->profile_keys);
    for (size_t i = 0; i < trace->profiles.count; i++)
        v8_free(&trace->profiles.items[i]);
    array_free(&trace->profiles);
    array_free(&trace->samples);
    nodes_free(&trace->frames);
    set_free(&trace->async_keys);
    array_free(&trace->latest_async);
    array_free(&trace->async_marks);
}

/// Anyone may put anything in "args", so a value of another type is no damage.
static quern_error *read_data(struct document *document, struct event_data *data)
{
    struct pull *pull = &document->pull;
    data->is_used = true;
    for (pull_open(pull, '{'); pull_member(pull);) {
        if (pull_key_is(pull, "startTime"))
            TRY(document_word(document, &data->start));
        else if (member_opens(pull, "timeDeltas", '['))
            TRY(v8_read_times(pull, &data->deltas));
        else if (member_opens(pull, "cpuProfile", '{'))
            for (pull_open(pull, '{'); pull_member(pull);)
                TRY(v8_read_member(document, &data->v8));
        else
            pull_skip(pull);
    }
    return NULL;
}

static quern_error *read_arguments(struct document *document, struct trace_event *event)
{
    struct pull *pull = &document->pull;
    for (pull_open(pull, '{'); pull_member(pull);) {
        event->has_average |= pull_key_is(pull, "avg ms");
        if (pull_key_is(pull, "name"))
            TRY(document_word(document, &event->given_name));
        else if (member_opens(pull, "data", '{'))
            TRY(read_data(document, event->data));
        else
            pull_skip(pull);
    }
    return NULL;
}

/// NO_TIME for what is no time, which matters only in the phases that need one.
static int64_t read_time(struct pull *pull)
{
    int64_t time;
    return pull_try_number(pull, FROM_MICROSECONDS, &time) ? time : NO_TIME;
}

static char phase_of(struct span text)
{
    return (char)(text.size == 1 ? text.data[0] : 0);
}

static bool wants_categories(const struct document *document)
{
    return document->reading->settings->time.timeline;
}

static quern_error *read_event_member(struct document *document, struct trace_event *event)
{
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "name"))
        return document_text(document, &event->name);
    if (pull_key_is(pull, "id"))
        return document_id(document, &event->id);
    if (wants_categories(document) && member_opens(pull, "cat", '"'))
        return document_word(document, &event->category);
    if (member_opens(pull, "args", '{'))
        return read_arguments(document, event);
    if (pull_key_is(pull, "ph")) {
        event->phase = phase_of(pull_text(pull));
    } else if (pull_key_is(pull, "ts")) {
        event->time = read_time(pull);
    } else if (pull_key_is(pull, "dur")) {
        event->duration = read_time(pull);
    } else {
        return trace_read_thread_member(document, &event->thread);
    }
    return NULL;
}

/// Moves past a key with its quotes and its colon, and a space after them.
static inline bool take_key(const char **at, const char *key)
{
    if (memcmp(*at, key, strlen(key)) != 0)
        return false;
    *at += strlen(key);
    if (**at == ' ')
        ++*at;
    return true;
}

static inline const char *plain_id(const char *at, uint32_t *id)
{
    if ((at = plain_small_number(at, id)))
        *id |= ID_IS_NUMBER;
    return at;
}

/// The fast path of read_event_member(), for a run of the members that every event has. It copies
/// nothing, and the processor predicts each key from the one before.
static quern_error *take_plain_members(struct document *document, struct trace_event *event)
{
    struct pull *pull = &document->pull;
    struct span text;
    for (const char *at = pull->at; can_look_ahead(pull); pull->position = AFTER_VALUE) {
        if (pull->position == AFTER_VALUE && !take_key(&at, ","))
            break;
        if (take_key(&at, "\"name\":")) {
            if ((at = plain_string(at, &text)))
                TRY(build_text(document->profile, text, &event->name));
        } else if (take_key(&at, "\"ph\":")) {
            if ((at = plain_string(at, &text)))
                event->phase = phase_of(text);
        } else if (take_key(&at, "\"ts\":")) {
            at = plain_number(at, FROM_MICROSECONDS, &event->time);
        } else if (take_key(&at, "\"dur\":")) {
            at = plain_number(at, FROM_MICROSECONDS, &event->duration);
        } else if (take_key(&at, "\"pid\":")) {
            at = plain_id(at, &event->thread.process);
        } else if (take_key(&at, "\"tid\":")) {
            at = plain_id(at, &event->thread.id);
        } else {
            at = !wants_categories(document) && take_key(&at, "\"cat\":") ? plain_string(at, &text)
                                                                          : NULL;
        }
        if (!pull_move_to(pull, at))
            break;
    }
    return NULL;
}

static quern_error *keep_mark(struct document *document, struct trace *trace,
                              const struct trace_event *event)
{
    int64_t end = NO_TIME;
    uint32_t thread;
    if (event->time == NO_TIME)
        return error_damage("this event has no 'ts' that fits 64 bits of nanoseconds");
    if (event->phase == 'X' && event->duration >= 0 &&
        __builtin_add_overflow(event->time, event->duration, &end))
        return error_overflow();
    TRY(trace_thread(trace, event->thread, &thread));
    trace->has_spans |= event->phase != 'E';
    return pull_push(&document->pull, &trace->threads.items[thread].marks,
                     (struct mark){event->time, end, event->name, event->phase});
}

static quern_error *keep_name(struct document *document, struct trace *trace, struct trace_key key,
                              uint32_t word)
{
    uint32_t thread;
    TRY(trace_thread(trace, key, &thread));
    return build_text(document->profile, pool_get(&document->words, word),
                      &trace->threads.items[thread].name);
}

/// Adds the event's nodes and samples to the profile with `key`.
static quern_error *keep_chunk(struct document *document, struct trace *trace,
                               const struct trace_event *event, struct trace_key key)
{
    const struct event_data *data = event->data;
    uint32_t id;
    TRY(set_intern(&trace->profile_keys, &key, &id));
    if (id == trace->profiles.count) {
        struct v8_profile fresh = {.table = {.may_lack_nodes = true},
                                   .first_chunk = event->time == NO_TIME ? 0 : event->time};
        TRY(trace_thread(trace, event->thread, &fresh.labels));
        TRY(pull_push(&document->pull, &trace->profiles, fresh));
    }
    struct v8_profile *v8 = &trace->profiles.items[id];
    bool is_whole_profile = key.process == NO_INDEX;
    if (is_whole_profile) {
        v8->start = data->v8.start;
        v8->end = data->v8.end;
    } else if (span_is(profile_text(document->profile, event->name), "Profile")) {
        // Chunks come from the profiler's thread; only this event is on the sampled one.
        TRY(trace_thread(trace, event->thread, &v8->labels));
        v8->start = data->start;
    }
    // rspack wraps a whole profile in a chunk, and repeats its deltas beside it.
    bool has_own_deltas = is_whole_profile ? data->v8.deltas.count : !data->deltas.count;
    return v8_append(v8, &data->v8, has_own_deltas ? &data->v8.deltas : &data->deltas);
}

static quern_error *keep_event(struct document *document, struct trace *trace,
                               const struct trace_event *event)
{
    struct span name = profile_text(document->profile, event->name);
    char phase = event->phase;
    uint32_t process = event->thread.process;
    // clang's summary rows repeat the time of the real spans.
    if (phase == 'X' && event->has_average && span_starts_with(name, SPAN("Total ")))
        return NULL;
    if (phase == 'B' || phase == 'E' || phase == 'X')
        return keep_mark(document, trace, event);
    if (phase == 'M' && span_is(name, "thread_name"))
        return keep_name(document, trace, event->thread, event->given_name);
    if (phase == 'M' && span_is(name, "process_name"))
        return keep_name(document, trace, (struct trace_key){process, NO_INDEX}, event->given_name);
    if (phase == 'P' && (span_is(name, "Profile") || span_is(name, "ProfileChunk")))
        return keep_chunk(document, trace, event,
                          (struct trace_key){trace_id_or_zero(process), event->id});
    if ((phase == 'I' || phase == 'i') && span_is(name, "CpuProfile"))
        return keep_chunk(document, trace, event,
                          (struct trace_key){NO_INDEX, (uint32_t)trace->profiles.count});
    trace->has_async_spans |= phase == 'b' || phase == 'S';
    struct async_key key = {process, event->category, event->id, event->name};
    return phase == 'b' || phase == 'e'
               ? trace_add_async(document, trace, key, phase == 'b', event->time)
               : NULL;
}

static quern_error *read_event(struct document *document, struct trace *trace,
                               struct event_data *data)
{
    struct pull *pull = &document->pull;
    struct trace_event event = {.time = NO_TIME, .duration = NO_TIME, .data = data};
    struct place place = pull_place(pull);
    for (pull_open(pull, '{');;) {
        TRY(take_plain_members(document, &event));
        if (!pull_member(pull))
            break;
        TRY(read_event_member(document, &event));
    }
    TRY(pull_check(pull));
    quern_error *error = keep_event(document, trace, &event);
    data_clear(data);
    return error ? pull_error_at(pull, place, error) : NULL;
}

static quern_error *read_events(struct document *document, struct trace *trace)
{
    struct pull *pull = &document->pull;
    // A bare array may end without its bracket, so that a tracer need only append.
    bool may_end = document->is_array;
    SCOPED(data_clear) struct event_data data = {0};
    trace->has_events = true;
    for (pull_open(pull, '['); !(may_end && pull_ends_early(pull)) && pull_item(pull);)
        TRY(read_event(document, trace, &data));
    return NULL;
}

static bool has_profiles(const struct trace *trace)
{
    for (size_t i = 0; i < trace->profiles.count; i++)
        if (trace->profiles.items[i].samples.count)
            return true;
    return false;
}

static bool can_salvage(const void *records)
{
    const struct trace *trace = records;
    return has_profiles(trace) ||
           (trace->samples.count ? trace->frames.is_whole : trace->has_spans);
}

static quern_error *build(struct document *document, void *records)
{
    struct trace *trace = records;
    if (has_profiles(trace)) {
        for (size_t i = 0; i < trace->profiles.count; i++) {
            struct v8_profile *v8 = &trace->profiles.items[i];
            TRY(trace_labels(document, trace, v8->labels, &v8->labels));
        }
        return v8_build_cpu(document, trace->profiles.items, trace->profiles.count);
    }
    if (trace->samples.count)
        return trace_build_samples(document, trace);
    if (trace->has_spans)
        return trace_build_spans(document, trace);
    return error_new("the trace holds no V8 profile, no samples and no spans%s",
                     trace->has_async_spans ? " but async ones, which have no stacks" : "");
}

static bool claims(struct document *document)
{
    struct pull *pull = &document->pull;
    return document->is_array || pull_key_is(pull, "traceEvents") ||
           member_opens(pull, "stackFrames", '{') ||
           (pull_key_is(pull, "samples") && pull_peek_item(pull) == '{');
}

static quern_error *collect(struct document *document, void *records)
{
    if (pull_key_is(&document->pull, "stackFrames"))
        return trace_read_frames(document, records);
    return pull_key_is(&document->pull, "samples") ? trace_read_samples(document, records)
                                                   : read_events(document, records);
}

static enum json_match match(const struct document *document, const void *records)
{
    (void)document;
    const struct trace *trace = records;
    return trace->has_events ? MATCH_OWN_KEY : MATCH_NONE;
}

const struct json_format trace_json = {
    claims, collect, match, can_salvage, build, release, sizeof(struct trace)};
