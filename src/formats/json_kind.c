// Tells the kinds of JSON profile apart by their top-level members.
#include "formats/json_kind.h"
#include "base/utf8.h"
#include "formats/speedscope/speedscope.h"
#include "formats/trace_event/trace.h"

enum { DETECTION_SIZE = 64 << 10 };

static bool take_token(struct span *rest, struct span token)
{
    while (rest->size && span_find(SPAN(" \t\r\n"), rest->data[0]))
        *rest = span_from(*rest, 1);
    return span_take(rest, token);
}

bool json_detect(struct input *input)
{
    struct span rest = span_first(input_peek(input, DETECTION_SIZE), DETECTION_SIZE);
    span_take(&rest, SPAN(BYTE_ORDER_MARK));
    take_token(&rest, SPAN("["));
    return take_token(&rest, SPAN("{")) && take_token(&rest, SPAN("\""));
}

struct contents {
    struct document document;
    struct trace trace;
    struct speedscope speedscope;
    struct v8_profile v8;
};

static void contents_free(struct contents *contents)
{
    pull_free(&contents->document.pull);
    pool_free(&contents->document.words);
    trace_free(&contents->trace);
    speedscope_free(&contents->speedscope);
    v8_free(&contents->v8);
}

/// Three kinds have "samples", and the member that tells them apart may come later.
static quern_error *read_samples(struct contents *contents)
{
    struct document *document = &contents->document;
    struct pull *pull = &document->pull;
    for (pull_open(pull, '['); pull_item(pull);)
        TRY(pull_peek(pull) == '{' ? trace_read_sample(document, &contents->trace)
                                   : v8_read_sample(document, &contents->v8));
    return NULL;
}

static quern_error *read_member(struct contents *contents)
{
    struct document *document = &contents->document;
    struct pull *pull = &document->pull;
    int opening = pull_peek(pull);
    if (pull_key_is(pull, "traceEvents"))
        return trace_read_events(document, &contents->trace, false);
    if (opening == '{' && pull_key_is(pull, "stackFrames"))
        return trace_read_frames(document, &contents->trace);
    if (opening == '{' && pull_key_is(pull, "shared"))
        return speedscope_read_shared(document, &contents->speedscope);
    if (opening == '[' && pull_key_is(pull, "profiles"))
        return speedscope_read_profiles(document, &contents->speedscope);
    if (opening == '{' && pull_key_is(pull, "head") && !contents->v8.has_nodes)
        return v8_read_head(document, &contents->v8);
    if (opening == '[' && pull_key_is(pull, "samples"))
        return read_samples(contents);
    if (pull_key_is(pull, "nodes") && contents->v8.has_head) {
        nodes_free(&contents->v8.table);
        contents->v8.table = (struct node_table){0};
        contents->v8.has_head = false;
    }
    return v8_read_member(document, &contents->v8);
}

static quern_error *read_contents(struct contents *contents)
{
    struct pull *pull = &contents->document.pull;
    if (pull_peek(pull) == '[')
        TRY(trace_read_events(&contents->document, &contents->trace, true));
    else
        for (pull_open(pull, '{'); pull_member(pull);)
            TRY(read_member(contents));
    pull_finish(pull);
    return NULL;
}

static quern_error *build(struct contents *contents)
{
    struct document *document = &contents->document;
    struct v8_profile *v8 = &contents->v8;
    if (contents->trace.has_events)
        return trace_build(document, &contents->trace);
    if (contents->speedscope.has_profiles && contents->speedscope.has_shared)
        return speedscope_build(document, &contents->speedscope);
    if (v8->has_head && v8->has_sizes)
        return v8_build_heap(document, v8);
    if (v8->has_nodes || v8->has_head)
        return v8_build_cpu(document, v8, 1);
    if (document->is_cut)
        return error_nothing_to_salvage();
    return error_new("this JSON is no V8 profile, no trace and no speedscope file");
}

quern_error *json_read(const struct reading *reading)
{
    SCOPED(contents_free)
    struct contents contents = {.document = {.reading = reading, .profile = reading->profile}};
    struct document *document = &contents.document;
    reading->profile->shape = SHAPE_STACKS;
    pull_start(&document->pull, reading->input);
    quern_error *error = read_contents(&contents);
    error = error_first(pull_check(&document->pull), error);
    document->is_cut = error != NULL;
    TRY(reading_salvage(reading, error));
    return build(&contents);
}
