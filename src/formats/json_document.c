#include "formats/json_document.h"

#include "model/events.h"

void document_free(struct document *document)
{
    pull_free(&document->pull);
    pool_free(&document->words);
}

quern_error *document_id_of(struct document *document, struct span text, uint32_t *id)
{
    uint64_t number;
    if (text.size > SMALL_NUMBER_DIGITS || !span_to_u64(text, &number) ||
        (text.size > 1 && text.data[0] == '0'))
        return pool_intern(&document->words, text, id);
    *id = (uint32_t)number | ID_IS_NUMBER;
    return NULL;
}

struct span document_id_text(const struct document *document, uint32_t id, struct numeral *number)
{
    return id & ID_IS_NUMBER ? span_between(number->text, put_u64(number->text, id - ID_IS_NUMBER))
                             : pool_get(&document->words, id);
}

uint32_t document_position(struct document *document, int first)
{
    int64_t number = pull_number(&document->pull, 0);
    return number < first || number >= UINT32_MAX ? 0 : (uint32_t)(number + 1 - first);
}

int64_t document_count(struct document *document, struct doubt *doubt)
{
    struct place place = pull_place(&document->pull);
    int64_t count;
    if (pull_try_number(&document->pull, 0, &count) && count >= 0)
        return count;
    if (!document->pull.has_failed)
        doubt_raise(doubt, place, "expected a number of 0 or more that fits 64 bits");
    return 0;
}

bool document_enter(struct document *document, char bracket, struct doubt *doubt)
{
    struct place place = pull_place(&document->pull);
    if (pull_enter(&document->pull, bracket))
        return true;
    if (!document->pull.has_failed)
        doubt_raise(doubt, place, bracket == '{' ? "expected an object" : "expected an array");
    return false;
}

quern_error *document_check(const struct document *document, struct doubt doubt)
{
    return doubt.message ? document_damage(document, doubt.place, "%s", doubt.message) : NULL;
}

quern_error *document_add_events(struct document *document)
{
    static const char *const names[] = {"samples", "time", "bytes"};
    static const char *const units[] = {"count", "nanoseconds", "bytes"};
    for (int measure = 0; measure < MEASURES; measure++) {
        if (!document->has[measure])
            continue;
        uint32_t event;
        TRY(event_intern(document->profile, span_of(names[measure]), units[measure], &event));
        if (measure != MEASURE_BYTES || !document->has[MEASURE_TIME])
            document->profile->default_event = event;
    }
    return NULL;
}

quern_error *document_add_sampled_events(struct document *document, bool has_time)
{
    document->has[MEASURE_SAMPLES] = true;
    document->has[MEASURE_TIME] = has_time;
    TRY(document_add_events(document));
    struct event *events = document->profile->events.items;
    if (has_time)
        events[MEASURE_TIME].counted_by = events[MEASURE_SAMPLES].name;
    return NULL;
}

struct sample document_sample(const struct document *document, struct row row,
                              const int64_t costs[MEASURES], int64_t by_event[MEASURES])
{
    memset(by_event, 0, MEASURES * sizeof *by_event);
    for (int measure = 0, event = 0; measure < MEASURES; measure++)
        if (document->has[measure])
            by_event[event++] = costs[measure];
    return (struct sample){row.stack, row.labels, by_event};
}

quern_error *document_add_costs(struct document *document, struct row row,
                                const int64_t costs[MEASURES])
{
    int64_t by_event[MEASURES];
    struct sample sample = document_sample(document, row, costs, by_event);
    return row.stack == TREE_ROOT || costs_are_zero(by_event, MEASURES)
               ? NULL
               : build_sample(document->profile, &sample, NULL);
}

quern_error *document_add_sample(struct document *document, struct row row,
                                 const int64_t costs[MEASURES], int128 time)
{
    int64_t by_event[MEASURES];
    struct sample sample = document_sample(document, row, costs, by_event);
    return row.stack == TREE_ROOT || costs_are_zero(by_event, MEASURES)
               ? NULL
               : clock_add_sample(document->reading->clock, &sample, time);
}

quern_error *document_add_span(struct document *document, struct row row, enum measure measure,
                               int64_t from, int64_t to, bool begins)
{
    uint32_t event = 0;
    for (int earlier = 0; earlier < (int)measure; earlier++)
        event += document->has[earlier];
    return row.stack == TREE_ROOT || !document->has[measure]
               ? NULL
               : clock_add_span(document->reading->clock, row, event, from, to, begins);
}

quern_error *document_add_duration(struct document *document, struct row row, int64_t from,
                                   int64_t to)
{
    const struct reading *reading = document->reading;
    int64_t duration;
    if (!reading->settings->keep_durations || !clock_keeps(reading->clock, from))
        return NULL;
    TRY(time_between(from, to, &duration));
    return build_duration(document->profile, row, duration);
}

quern_error *document_location(struct document *document, struct function function, uint32_t line,
                               uint32_t *id)
{
    quern_profile *profile = document->profile;
    struct location location = {.file = function.file, .line = line};
    if (!function.name)
        TRY(build_text(profile, SPAN("(unnamed)"), &function.name));
    TRY(build_function(profile, function, &location.function));
    return build_location(profile, location, id);
}
