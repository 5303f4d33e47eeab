// Trace events, which hold V8 profiles, samples or spans.
#pragma once

#include "formats/v8/v8.h"

/// Two ids. A process is a thread whose `id` is NO_INDEX.
struct trace_key {
    uint32_t process, id;
};

/// An event of the phase B, E or X.
struct mark {
    int64_t start, end; ///< `end` is NO_TIME until it is known.
    uint32_t name;
    char phase;
    bool is_endless;
};

struct trace_thread {
    uint32_t name;
    ARRAY(struct mark) marks;
};

struct trace_sample {
    int64_t time, weight;
    uint32_t thread, frame_id;
    struct place place;
};

struct async_key {
    uint32_t process, category, id; ///< Two ids, and between them a word.
    uint32_t name;
};

struct async_mark {
    struct async_span span; ///< It ends at NO_TIME until its end is known.
    uint32_t outer;         ///< What `latest_async` held for its key before.
};

struct trace {
    SET(struct trace_key) thread_keys;
    ARRAY(struct trace_thread) threads;
    SET(struct trace_key) profile_keys;
    ARRAY(struct v8_profile) profiles; ///< Until they are built, `labels` holds their thread.
    ARRAY(struct trace_sample) samples;
    struct node_table frames;
    SET(struct async_key) async_keys;
    index_array latest_async; ///< By key: one more than the place of its latest open mark.
    ARRAY(struct async_mark) async_marks;
    bool has_events, has_spans, has_async_spans;
};

extern const struct json_format trace_json;

/// Reads the current member if it is "pid" or "tid", and otherwise skips it.
MUST_USE quern_error *trace_read_thread_member(struct document *document, struct trace_key *key);
/// An absent "pid" or "tid" is 0.
static inline uint32_t trace_id_or_zero(uint32_t id)
{
    return id ? id : ID_IS_NUMBER;
}
MUST_USE quern_error *trace_thread(struct trace *trace, struct trace_key key, uint32_t *thread);
MUST_USE quern_error *trace_labels(struct document *document, const struct trace *trace,
                                   uint32_t thread, uint32_t *labels);

/// Reads the top-level "samples".
MUST_USE quern_error *trace_read_samples(struct document *document, struct trace *trace);
MUST_USE quern_error *trace_read_frames(struct document *document, struct trace *trace);
MUST_USE quern_error *trace_build_samples(struct document *document, struct trace *trace);

MUST_USE quern_error *trace_build_spans(struct document *document, struct trace *trace);

/// Takes a "b" or an "e", if a page is to show them.
MUST_USE quern_error *trace_add_async(struct document *document, struct trace *trace,
                                      struct async_key key, bool begins, int64_t time);
/// Puts those that were paired on the timeline, once the clock has begun.
MUST_USE quern_error *trace_keep_async(struct document *document, const struct trace *trace);

MUST_USE quern_error *trace_write(quern_profile *profile, const struct write_settings *settings,
                                  struct output *output);
