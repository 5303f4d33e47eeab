// The events that options name.
#include "model/events.h"
#include "cli/command.h"

static quern_error *find_event(const quern_profile *profile, struct span name, uint32_t *event)
{
    *event = event_find(profile, name);
    if (*event != NO_INDEX)
        return NULL;
    SCOPED_ARENA(scratch);
    const char *known;
    TRY(events_list(profile, &scratch, &known));
    return error_usage("%s has no event '%.*s'; choose from %s",
                       profile_text(profile, profile->origin.first_input).data, SPAN_ARGS(name),
                       known);
}

quern_error *event_chosen_in(const quern_profile *profile, const struct options *options,
                             uint32_t *event)
{
    *event = (uint32_t)profile->default_event;
    return options->event ? find_event(profile, span_of(options->event), event) : NULL;
}

quern_error *chosen_event(const struct run *run, uint32_t *event)
{
    return event_chosen_in(&run->profile, &run->options, event);
}

/// An event's own name may hold commas, as perf's "cpu/event=1,umask=2/" does.
static struct span take_event_name(const quern_profile *profile, struct span *rest)
{
    for (struct span after = *rest; after.size;) {
        struct span last = span_take_until(&after, ',');
        struct span name = span_trim(span_between(rest->data, span_end(last)));
        if (event_find(profile, name) != NO_INDEX) {
            *rest = after;
            return name;
        }
    }
    return span_take_until(rest, ',');
}

quern_error *named_events(struct run *run, const char *names, struct event_list *list)
{
    uint32_t *events;
    bool is_listed[MAX_EVENTS] = {0};
    TRY(arena_new(&run->arena, &events, profile_width(&run->profile)));
    *list = (struct event_list){events, 0};
    struct span rest = span_of(names);
    do {
        uint32_t event;
        TRY(find_event(&run->profile, take_event_name(&run->profile, &rest), &event));
        if (!is_listed[event])
            events[list->count++] = event;
        is_listed[event] = true;
    } while (rest.size);
    return NULL;
}

quern_error *shown_events(struct run *run, bool wants_all, struct event_list *list)
{
    bool shows_all = wants_all && !run->options.event;
    size_t count = shows_all ? profile_width(&run->profile) : 1;
    uint32_t *events;
    TRY(arena_new(&run->arena, &events, count));
    *list = (struct event_list){events, count};
    for (uint32_t event = 0; event < count; event++)
        events[event] = event;
    return shows_all ? NULL : chosen_event(run, events);
}
