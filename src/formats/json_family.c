// The key that tells a format may follow gigabytes, and a pipe cannot be read twice. So each
// top-level member is told apart by its key before it is parsed, and goes to the row that claims
// it or is skipped:
//
//     {"metadata": {...}, "samples": [{...}], "traceEvents": [...]}
//      skipped            trace_event         trace_event
//
// Mostly one row claims all that is claimed. Where stray members went to others, the row with the
// surest match builds the profile.
#include "formats/json_family.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "formats/json_document.h"

enum { DETECTION_SIZE = 64 << 10 };

bool json_detect(struct input *input)
{
    struct span rest = span_first(input_peek(input, DETECTION_SIZE), DETECTION_SIZE);
    span_take(&rest, SPAN(BYTE_ORDER_MARK));
    json_take_token(&rest, '[');
    return json_take_token(&rest, '{') && json_take_token(&rest, '"');
}

struct claimants {
    void *records[MAX_FORMATS]; ///< By row; NULL until it claims something.
};

static void claimants_free(struct claimants *claimants)
{
    for (size_t row = 0; row < format_count; row++) {
        if (claimants->records[row])
            formats[row].json->release(claimants->records[row]);
        free(claimants->records[row]);
    }
}

static quern_error *hand_out_value(struct document *document, struct claimants *claimants,
                                   bool is_shared)
{
    for (size_t row = 0; row < format_count; row++) {
        const struct json_format *format = formats[row].json;
        if (!format || !(is_shared ? format->claims_shared && format->claims_shared(document)
                                   : format->claims(document)))
            continue;
        void **records = &claimants->records[row];
        if (!*records)
            *records = calloc(1, format->records_size);
        if (!*records)
            return error_no_memory();
        return (is_shared ? format->collect_shared : format->collect)(document, *records);
    }
    pull_skip(&document->pull);
    return NULL;
}

static quern_error *hand_out_member(struct document *document, struct claimants *claimants)
{
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "mode"))
        return document_word(document, &document->mode);
    if (!member_opens(pull, "shared", '{'))
        return hand_out_value(document, claimants, false);
    document->has_shared = true;
    for (pull_open(pull, '{'); pull_member(pull);)
        TRY(hand_out_value(document, claimants, true));
    return NULL;
}

static quern_error *hand_out_all(struct document *document, struct claimants *claimants)
{
    struct pull *pull = &document->pull;
    document->is_array = pull_peek(pull) == '[';
    if (document->is_array)
        TRY(hand_out_value(document, claimants, false));
    else
        for (pull_open(pull, '{'); pull_member(pull);)
            TRY(hand_out_member(document, claimants));
    pull_finish(pull);
    return NULL;
}

/// A row, or NO_INDEX.
static size_t best_match(const struct document *document, const struct claimants *claimants)
{
    enum json_match best = MATCH_NONE;
    size_t best_row = NO_INDEX;
    for (size_t row = 0; row < format_count; row++) {
        const void *records = claimants->records[row];
        enum json_match match = records ? formats[row].json->match(document, records) : MATCH_NONE;
        if (match > best) {
            best = match;
            best_row = row;
        }
    }
    return best_row;
}

static size_t held_in_tables(const void *owner)
{
    const struct document *document = owner;
    return pool_bytes(&document->words) + profile_bytes(document->profile);
}

quern_error *json_read(const struct reading *reading)
{
    SCOPED(document_free) struct document document = {reading, reading->profile};
    SCOPED(claimants_free) struct claimants claimants = {0};
    reading->profile->shape = SHAPE_STACKS;
    pull_start(&document.pull, reading->input, reading->settings->portable);
    document.pull.other_held = held_in_tables;
    document.pull.owner = &document;
    quern_error *error = hand_out_all(&document, &claimants);
    error = error_first(pull_check(&document.pull), error);
    size_t row = best_match(&document, &claimants);
    if (row == NO_INDEX)
        return error ? error
                     : error_new("the format is unknown: this JSON is no V8 profile, no trace and "
                                 "no file of speedscope, Firefox, DHAT or stackprof");
    if (error && !formats[row].json->can_salvage(claimants.records[row]))
        return error;
    document.is_cut = error != NULL;
    TRY(reading_salvage(reading, error));
    TRY(formats[row].json->build(&document, claimants.records[row]));
    return reading->settings->keep_durations && !document.has_spans ? error_no_durations() : NULL;
}
