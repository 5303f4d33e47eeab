// "pps" lists the places that allocated, each with its costs and with "fs", its stack from the
// innermost as indexes into "ftbl". That comes last, so there is nothing to salvage.
#include "formats/dhat/dhat.h"
#include "formats/json_document.h"
#include "formats/memory/traces.h"

enum { KNOWN_VERSION = 2 };

static const struct {
    const char *key;
    enum memory_event event;
} fields[] = {{"tb", ALLOC_BYTES}, {"tbk", ALLOC_COUNT}, {"gb", PEAK_BYTES},
              {"gbk", PEAK_COUNT}, {"eb", LEAKED_BYTES}, {"ebk", LEAKED_COUNT},
              {"rb", READ_BYTES},  {"wb", WRITTEN_BYTES}};

enum { FIELDS = COUNT_OF(fields) };

struct dhat {
    struct traces traces; ///< Its sites are the entries of "ftbl".
    index_array stack, costly, texts;
    cost_array costs; ///< FIELDS for each costly trace.
    struct doubt doubt, lacks[FIELDS];
    int64_t version, highest_frame;
    struct place version_place, highest_place;
    uint32_t command;
    bool has_version, has_places, counts_accesses;
};

static void release(void *records)
{
    struct dhat *dhat = records;
    traces_free(&dhat->traces);
    array_free(&dhat->stack);
    array_free(&dhat->costly);
    array_free(&dhat->texts);
    array_free(&dhat->costs);
}

static quern_error *read_stack(struct document *document, struct dhat *dhat, uint32_t *trace)
{
    struct pull *pull = &document->pull;
    *trace = TREE_ROOT;
    if (!document_enter(document, '[', &dhat->doubt))
        return NULL;
    while (pull_item(pull)) {
        struct place place = pull_place(pull);
        int64_t frame = document_count(document, &dhat->doubt);
        if (frame >= dhat->highest_frame) {
            dhat->highest_frame = frame;
            dhat->highest_place = place;
        }
        TRY(pull_push(pull, &dhat->stack, (uint32_t)frame));
    }
    while (dhat->stack.count)
        TRY(tree_descend(&dhat->traces.tree, trace, dhat->stack.items[--dhat->stack.count]));
    return NULL;
}

static quern_error *read_place(struct document *document, struct dhat *dhat)
{
    struct pull *pull = &document->pull;
    struct place place = pull_place(pull);
    uint32_t trace = NO_INDEX;
    int64_t costs[FIELDS] = {0};
    bool has[FIELDS] = {0};
    if (!document_enter(document, '{', &dhat->doubt))
        return NULL;
    while (pull_member(pull)) {
        size_t field = 0;
        while (field < FIELDS && !pull_key_is(pull, fields[field].key))
            field++;
        if (field < FIELDS) {
            costs[field] = document_count(document, &dhat->doubt);
            has[field] = true;
        } else if (pull_key_is(pull, "fs")) {
            TRY(read_stack(document, dhat, &trace));
        } else {
            pull_skip(pull);
        }
    }
    if (trace == NO_INDEX)
        doubt_raise(&dhat->doubt, place, "this place has no stack");
    for (size_t field = 0; field < FIELDS; field++) {
        if (!has[field])
            doubt_raise(&dhat->lacks[field], place, "this place lacks one of its costs");
        TRY(pull_push(pull, &dhat->costs, costs[field]));
    }
    return pull_push(pull, &dhat->costly, trace);
}

static quern_error *read_text(struct document *document, struct dhat *dhat)
{
    TRY(pull_push(&document->pull, &dhat->texts, 0));
    return document_word(document, &array_last(&dhat->texts));
}

static bool claims(struct document *document)
{
    const struct pull *pull = &document->pull;
    return pull_key_is(pull, "dhatFileVersion") || pull_key_is(pull, "pps") ||
           pull_key_is(pull, "ftbl") || pull_key_is(pull, "bkacc") || pull_key_is(pull, "cmd");
}

static quern_error *collect(struct document *document, void *records)
{
    struct dhat *dhat = records;
    struct pull *pull = &document->pull;
    bool lists_places = pull_key_is(pull, "pps");
    dhat->has_places |= lists_places;
    if (pull_key_is(pull, "cmd"))
        return document_word(document, &dhat->command);
    if (pull_key_is(pull, "dhatFileVersion")) {
        dhat->has_version = true;
        dhat->version_place = pull_place(pull);
        dhat->version = document_count(document, &dhat->doubt);
    } else if (pull_key_is(pull, "bkacc")) {
        dhat->counts_accesses = span_is(pull_text(pull), "true");
    } else if (document_enter(document, '[', &dhat->doubt)) {
        while (pull_item(pull))
            TRY((lists_places ? read_place : read_text)(document, dhat));
    }
    return NULL;
}

static enum json_match match(const struct document *document, const void *records)
{
    (void)document;
    return ((const struct dhat *)records)->has_version ? MATCH_COMMON_KEY : MATCH_NONE;
}

static bool can_salvage(const void *records)
{
    (void)records;
    return false;
}

/// Sets the event that each field feeds, or MEMORY_EVENTS for none.
static quern_error *choose_events(const struct document *document, const struct dhat *dhat,
                                  enum memory_event events[FIELDS])
{
    struct span mode = pool_get(&document->words, document->mode);
    bool is_copy = span_is(mode, "copy");
    span_take(&mode, SPAN("rust-"));
    bool is_heap = span_is(mode, "heap");
    if (!is_heap && !is_copy && !span_is(mode, "ad-hoc"))
        return document_damage(document, dhat->version_place, "DHAT has no mode '%.*s'",
                               SPAN_ARGS(pool_get(&document->words, document->mode)));
    for (size_t i = 0; i < FIELDS; i++) {
        bool is_access = fields[i].event == READ_BYTES || fields[i].event == WRITTEN_BYTES;
        events[i] =
            is_heap && (!is_access || dhat->counts_accesses) ? fields[i].event : MEMORY_EVENTS;
    }
    if (!is_heap) {
        events[0] = is_copy ? COPY_BYTES : ADHOC_UNITS;
        events[1] = is_copy ? COPY_COUNT : ADHOC_COUNT;
    }
    return NULL;
}

static quern_error *check(const struct document *document, const struct dhat *dhat,
                          enum memory_event events[FIELDS])
{
    if (dhat->version != KNOWN_VERSION)
        return document_damage(document, dhat->version_place,
                               "quern reads version %d of DHAT's files alone", KNOWN_VERSION);
    TRY(document_check(document, dhat->doubt));
    if (!dhat->has_places)
        return document_damage(document, dhat->version_place, "there is no member 'pps'");
    if (tree_size(&dhat->traces.tree) > 1 && (uint64_t)dhat->highest_frame >= dhat->texts.count)
        return document_damage(document, dhat->highest_place, "'ftbl' has no such frame");
    TRY(choose_events(document, dhat, events));
    for (size_t i = 0; i < FIELDS; i++)
        if (events[i] != MEMORY_EVENTS)
            TRY(document_check(document, dhat->lacks[i]));
    return NULL;
}

static quern_error *build(struct document *document, void *records)
{
    struct dhat *dhat = records;
    struct traces *traces = &dhat->traces;
    enum memory_event events[FIELDS] = {0};
    unsigned all_events = 0;
    TRY(check(document, dhat, events));
    for (size_t i = 0; i < FIELDS; i++)
        all_events |= events[i] != MEMORY_EVENTS ? ONE_EVENT(events[i]) : 0;
    traces->reading = document->reading;
    TRY(traces_add_events(traces, all_events));
    TRY(build_text(document->profile, pool_get(&document->words, dhat->command),
                   &document->profile->origin.command));
    TRY(build_text(document->profile, SPAN("DHAT"), &document->profile->origin.creator));
    for (size_t i = 0; i < dhat->texts.count; i++) {
        // The first is "[root]".
        if (i)
            TRY(traces_add_valgrind_frame(traces,
                                          pool_get(&document->words, dhat->texts.items[i])));
        TRY(traces_end_site(traces));
    }
    for (size_t i = 0; i < dhat->costly.count; i++) {
        int64_t costs[MEMORY_EVENTS + 1] = {0};
        for (size_t field = 0; field < FIELDS; field++)
            costs[events[field]] = cost_row(&dhat->costs, FIELDS, i)[field];
        TRY(traces_add_costs(traces, dhat->costly.items[i], costs));
    }
    return traces_finish(traces, NULL);
}

const struct json_format dhat_json = {
    claims, collect, match, can_salvage, build, release, sizeof(struct dhat)};
