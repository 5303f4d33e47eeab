// The events that options name.
#include "model/events.h"
#include "cli/command.h"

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
    TRY(arena_new(&run->arena, &events, event_count(&run->query.profile)));
    *list = (struct event_list){events, 0};
    struct span rest = span_of(names);
    do {
        uint32_t event;
        struct span name;
        TRY(arena_copy(&run->arena, take_event_name(&run->query.profile, &rest), &name));
        TRY(event_named(&run->query.profile, name.data, &event));
        if (!is_listed[event])
            events[list->count++] = event;
        is_listed[event] = true;
    } while (rest.size);
    return NULL;
}

quern_error *shown_events(struct run *run, bool wants_all, struct event_list *list)
{
    if (run->options.show)
        return named_events(run, run->options.show, list);
    bool shows_all = wants_all && !run->options.event;
    size_t count = shows_all ? event_count(&run->query.profile) : 1;
    uint32_t *events;
    TRY(arena_new(&run->arena, &events, count));
    *list = (struct event_list){events, count};
    for (uint32_t event = 0; event < count; event++)
        events[event] = shows_all ? event : run->query.event;
    return NULL;
}
