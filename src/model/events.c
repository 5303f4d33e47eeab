#include "model/events.h"

#include <inttypes.h>

#include "base/number.h"
#include "model/builder.h"

enum event_kind event_kind(const quern_profile *profile, size_t event)
{
    struct span name = event_name(profile, event);
    if (span_starts_with(name, SPAN("peak-")))
        return EVENT_PEAK;
    return span_starts_with(name, SPAN("inuse-")) || span_starts_with(name, SPAN("leaked-"))
               ? EVENT_SNAPSHOT
               : EVENT_SUM;
}

bool profile_is_of_heap(const quern_profile *profile)
{
    for (size_t event = 0; event < event_count(profile); event++)
        if (event_kind(profile, event) != EVENT_SUM)
            return true;
    return false;
}

struct span event_unit(const quern_profile *profile, size_t event)
{
    uint32_t unit = profile->events.items[event].unit;
    return unit ? profile_text(profile, unit) : SPAN("count");
}

int64_t unit_nanoseconds(struct span unit)
{
    static const struct {
        const char *names[3];
        int64_t nanoseconds;
    } units[] = {
        {{"nanoseconds", "nanosecond", "ns"}, 1},
        {{"microseconds", "microsecond", "us"}, 1000},
        {{"milliseconds", "millisecond", "ms"}, 1000000},
        {{"seconds", "second", "s"}, 1000000000},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (size_t j = 0; j < COUNT_OF(units[i].names); j++)
            if (span_is(unit, units[i].names[j]))
                return units[i].nanoseconds;
    return 0;
}

uint32_t event_find(const quern_profile *profile, struct span name)
{
    for (uint32_t event = 0; event < event_count(profile); event++)
        if (span_equals(event_name(profile, event), name))
            return event;
    return NO_INDEX;
}

quern_error *event_named(const quern_profile *profile, const char *name, uint32_t *event)
{
    if (!event_count(profile))
        return error_usage("the profile is empty");
    *event = name ? event_find(profile, span_of(name)) : (uint32_t)profile->default_event;
    if (*event != NO_INDEX)
        return NULL;
    SCOPED_ARENA(scratch);
    const char *known;
    TRY(events_list(profile, &scratch, &known));
    return error_usage("%s has no event '%s'; choose from %s",
                       profile_text(profile, profile->origin.first_input).data, name, known);
}

quern_error *event_intern(quern_profile *profile, struct span name, const char *unit,
                          uint32_t *event)
{
    *event = event_find(profile, name);
    if (*event != NO_INDEX)
        return NULL;
    uint32_t sources[MAX_EVENTS + 1], count = (uint32_t)event_count(profile);
    for (uint32_t i = 0; i <= count; i++)
        sources[i] = i < count ? i : NO_INDEX;
    TRY(events_arrange(profile, sources, count + 1));
    *event = count;
    TRY(build_text(profile, name, &profile->events.items[count].name));
    return build_text(profile, span_of(unit), &profile->events.items[count].unit);
}

size_t events_stored(const quern_profile *profile)
{
    size_t count = event_count(profile);
    while (count && profile->events.items[count - 1].is_derived)
        count--;
    return count;
}

quern_error *events_list(const quern_profile *profile, struct arena *arena, const char **list)
{
    SCOPED(array_free) byte_array text = {0};
    for (size_t event = 0; event < event_count(profile); event++) {
        TRY(bytes_append(&text, event ? SPAN(", ") : SPAN("")));
        TRY(bytes_append(&text, event_name(profile, event)));
    }
    struct span copy;
    TRY(arena_copy(arena, bytes_span(&text), &copy));
    *list = copy.data;
    return NULL;
}

quern_error *profile_rewrite_costs(quern_profile *profile, const struct cost_rewrite *rewrite)
{
    TRY(profile_own_costs(profile));
    TRY(graph_rewrite_costs(&profile->graph, rewrite));
    TRY(cost_table_rewrite(&profile->inclusive, profile->calls.count, rewrite));
    TRY(cost_table_rewrite(&profile->stacks.costs, profile->stacks.rows.count, rewrite));
    struct timeline *timeline = &profile->stacks.timeline;
    if (timeline->exists)
        TRY(cost_table_rewrite(&timeline->costs, timeline->moments.count, rewrite));
    TRY(cost_table_rewrite(&profile->unfiltered_totals, profile->unfiltered_totals.count > 0,
                           rewrite));
    return cost_table_rewrite(&profile->totals, 1, rewrite);
}

struct arrangement {
    const uint32_t *sources;
    size_t count;
};

static quern_error *arrange_row(const void *context, const int64_t *old, int64_t *fresh)
{
    const struct arrangement *arrangement = context;
    for (size_t i = 0; i < arrangement->count; i++)
        if (arrangement->sources[i] != NO_INDEX)
            fresh[i] = old[arrangement->sources[i]];
    return NULL;
}

quern_error *events_arrange(quern_profile *profile, const uint32_t *sources, size_t count)
{
    if (count > MAX_EVENTS)
        return error_too_many_events();
    size_t width = event_count(profile), in_place = 0;
    while (in_place < count && sources[in_place] == in_place)
        in_place++;
    if (in_place == count && count == width)
        return NULL;

    struct arrangement arrangement = {sources, count};
    TRY(profile_rewrite_costs(profile,
                              &(struct cost_rewrite){width, count, arrange_row, &arrangement}));
    TRY(array_resize(&profile->events, width + count));
    struct event *events = profile->events.items;
    size_t default_event = 0;
    for (size_t i = 0; i < count; i++) {
        if (sources[i] != NO_INDEX)
            events[width + i] = events[sources[i]];
        if (sources[i] == profile->default_event)
            default_event = i;
    }
    memmove(events, events + width, count * sizeof *events);
    profile->events.count = count;
    profile->default_event = default_event;
    return NULL;
}

quern_error *events_keep_one(quern_profile *profile, uint32_t event)
{
    TRY(events_arrange(profile, &event, 1));
    profile->events.items[0].is_derived = false;
    profile->events.items[0].counted_by = 0;
    profile->formulas.count = 0;
    return NULL;
}

struct factor {
    size_t width, event;
    int64_t numerator, denominator;
};

static quern_error *multiply_row(const void *context, const int64_t *old, int64_t *fresh)
{
    const struct factor *factor = context;
    memcpy(fresh, old, factor->width * sizeof *fresh);
    int128 product = scale_rounded(old[factor->event], factor->numerator, factor->denominator);
    fresh[factor->event] = (int64_t)product;
    return product == fresh[factor->event] ? NULL : error_overflow();
}

quern_error *event_multiply(quern_profile *profile, size_t event, int64_t numerator,
                            int64_t denominator)
{
    size_t width = event_count(profile);
    struct factor factor = {width, event, numerator, denominator};
    if (numerator == denominator)
        return NULL;
    return profile_rewrite_costs(profile,
                                 &(struct cost_rewrite){width, width, multiply_row, &factor});
}

struct event *event_take_measure(quern_profile *profile, struct span *rest)
{
    uint64_t column, scale, frequency;
    if (!span_to_u64(span_take_word(rest), &column) || column - 1 >= event_count(profile) ||
        !span_to_u64(span_take_word(rest), &scale) || scale > MAX_SCALE ||
        !span_to_u64(span_take_word(rest), &frequency))
        return NULL;
    struct event *event = &profile->events.items[column - 1];
    event->scale = (int)scale;
    event->frequency = frequency;
    return event;
}

quern_error *warn_of_scales(quern_profile *profile)
{
    for (size_t event = 0; event < events_stored(profile); event++) {
        int scale = profile->events.items[event].scale;
        TRY(warn(
            &profile->warnings, scale > 0,
            "the format holds whole numbers only, so the costs of '%s' are written times %" PRId64,
            event_name(profile, event).data, power_of_ten(scale)));
    }
    return NULL;
}

quern_error *error_too_many_events(void)
{
    return error_new("there are more than %d events; record fewer, or read fewer inputs at once",
                     MAX_EVENTS);
}

quern_error *note_self_only_events(quern_profile *profile)
{
    for (size_t event = 0; event < event_count(profile); event++)
        if (!event_has_inclusive(profile, event))
            TRY(note(&profile->warnings,
                     "the event '%s' has no inclusive cost, which this output cannot say: use only "
                     "its self costs",
                     event_name(profile, event).data));
    return NULL;
}
