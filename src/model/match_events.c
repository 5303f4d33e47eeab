#include "model/match_events.h"

#include "base/number.h"
#include "model/builder.h"
#include "model/events.h"

static const char *first_input(const quern_profile *profile)
{
    return profile_text(profile, profile->origin.first_input).data;
}

static bool requires_all_of(const quern_profile *profile, const quern_profile *other)
{
    for (size_t i = 0; i < event_count(other); i++) {
        uint32_t event = event_find(profile, event_name(other, i));
        if (other->events.items[i].is_required &&
            (event == NO_INDEX || !profile->events.items[event].is_required))
            return false;
    }
    return true;
}

/// An event that one run lacks was not measured, which is not the same as a cost of 0.
static quern_error *check_required(const quern_profile *into, const quern_profile *from)
{
    if (!into->origin.requiring_input || !from->origin.requiring_input ||
        (requires_all_of(into, from) && requires_all_of(from, into)))
        return NULL;
    SCOPED_ARENA(scratch);
    const char *ours, *theirs;
    TRY(events_list(into, &scratch, &ours));
    TRY(events_list(from, &scratch, &theirs));
    return error_new(
        "its events (%s) differ from those of %s (%s); record both with the same options", theirs,
        profile_text(into, into->origin.requiring_input).data, ours);
}

static quern_error *adopt_finer(quern_profile *profile, size_t event, const quern_profile *other,
                                size_t other_event)
{
    struct event *ours = &profile->events.items[event];
    int scale = other->events.items[other_event].scale;
    if (ours->scale < scale) {
        TRY(event_multiply(profile, event, power_of_ten(scale - ours->scale), 1));
        ours->scale = scale;
    }
    struct span unit = event_unit(other, other_event);
    int64_t our_length = unit_nanoseconds(event_unit(profile, event)),
            length = unit_nanoseconds(unit);
    if (our_length <= length)
        return NULL;
    TRY(event_multiply(profile, event, our_length / length, 1));
    return build_text(profile, unit, &ours->unit);
}

quern_error *match_units(quern_profile *a, size_t event_of_a, quern_profile *b, size_t event_of_b)
{
    struct span unit_of_a = event_unit(a, event_of_a), unit_of_b = event_unit(b, event_of_b);
    if (!span_equals(unit_of_a, unit_of_b) &&
        !(unit_nanoseconds(unit_of_a) && unit_nanoseconds(unit_of_b)))
        return error_new("the event '%s' is in %s here, but in %s in %s",
                         event_name(b, event_of_b).data, unit_of_b.data, unit_of_a.data,
                         first_input(a));
    TRY(adopt_finer(a, event_of_a, b, event_of_b));
    return adopt_finer(b, event_of_b, a, event_of_a);
}

static quern_error *describe_like(quern_profile *into, size_t event, const quern_profile *from,
                                  size_t source)
{
    struct event *ours = &into->events.items[event];
    const struct event *theirs = &from->events.items[source];
    ours->is_required |= theirs->is_required;
    ours->is_self_only |= theirs->is_self_only;
    if (!span_equals(profile_text(into, ours->counted_by), profile_text(from, theirs->counted_by)))
        ours->counted_by = 0;
    if (!ours->long_name)
        TRY(build_text(into, profile_text(from, theirs->long_name), &ours->long_name));
    if (ours->frequency == theirs->frequency)
        return NULL;
    ours->frequency = 0;
    return warn(
        &into->warnings, 1,
        "the clocks of %s and %s differ, so their ticks are added as they are and no time is shown",
        first_input(into), first_input(from));
}

/// A count no longer belongs to a weight if one input has the one without the other.
static void forget_shared_counters(quern_profile *into, size_t old_width, const uint32_t *sources)
{
    for (size_t weight = 0; weight < event_count(into); weight++) {
        struct event *event = &into->events.items[weight];
        uint32_t counter =
            event->counted_by ? event_find(into, profile_text(into, event->counted_by)) : NO_INDEX;
        if (counter != NO_INDEX &&
            ((weight < old_width) != (counter < old_width) ||
             (sources[weight] == NO_INDEX) != (sources[counter] == NO_INDEX)))
            event->counted_by = 0;
    }
}

quern_error *match_events(quern_profile *into, quern_profile *from)
{
    TRY(check_required(into, from));
    uint32_t sources[MAX_EVENTS];
    memset(sources, 0xff, sizeof sources);
    size_t width = event_count(into), shared = 0;
    for (uint32_t source = 0; source < event_count(from); source++) {
        const struct event *theirs = &from->events.items[source];
        uint32_t event;
        TRY(event_intern(into, event_name(from, source), profile_text(from, theirs->unit).data,
                         &event));
        if (event >= width) {
            into->events.items[event].frequency = theirs->frequency;
            TRY(build_text(into, profile_text(from, theirs->counted_by),
                           &into->events.items[event].counted_by));
        }
        shared += event < width;
        sources[event] = source;
        TRY(match_units(into, event, from, source));
        TRY(describe_like(into, event, from, source));
    }
    forget_shared_counters(into, width, sources);
    TRY(warn(&into->warnings, !shared,
             "%s has no event in common with %s, so nothing in them adds up", first_input(from),
             first_input(into)));
    return events_arrange(from, sources, event_count(into));
}
