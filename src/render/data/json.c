#include "render/data/json.h"

#include "model/events.h"

enum { SCHEMA = 1 };

void json_cost(struct json_writer *json, const char *key, const quern_profile *profile,
               size_t event, const int64_t *costs)
{
    json_decimal(json, key, costs[event], profile->events.items[event].scale);
}

void json_costs(struct json_writer *json, const char *key, const quern_profile *profile,
                struct event_list events, const int64_t *costs)
{
    json_object(json, key);
    for (size_t i = 0; i < events.count; i++) {
        json_key(json, event_name(profile, events.events[i]));
        json_cost(json, NULL, profile, events.events[i], costs);
    }
    json_close(json);
}

void json_calls(struct json_writer *json, const quern_profile *profile, int64_t calls)
{
    if (profile->origin.counts_calls)
        json_int(json, "calls", calls);
    else
        json_null(json, "calls");
}

struct json_writer json_document(struct output *output)
{
    struct json_writer json = {output, JSON_SPACED};
    json_object(&json, NULL);
    json_int(&json, "schema", SCHEMA);
    return json;
}

void json_list(struct json_writer *json, const char *key)
{
    json_break(json);
    json_array(json, key);
}

void json_row(struct json_writer *json)
{
    json_break(json);
    json_object(json, NULL);
}

void json_event_members(struct json_writer *json, const quern_profile *profile, size_t event)
{
    const struct event *described = &profile->events.items[event];
    json_string(json, "name", event_name(profile, event));
    json_string(json, "unit", event_unit(profile, event));
    if (described->long_name)
        json_string(json, "long_name", profile_text(profile, described->long_name));
    if (described->frequency)
        json_uint(json, "frequency", described->frequency);
    if (described->is_derived)
        json_bool(json, "derived", true);
    if (!event_has_inclusive(profile, event))
        json_bool(json, "has_inclusive", false);
}

void json_events(struct json_writer *json, const quern_profile *profile, struct event_list events)
{
    json_list(json, "events");
    for (size_t i = 0; i < events.count; i++) {
        uint32_t event = events.events[i];
        json_row(json);
        json_event_members(json, profile, event);
        if (profile->unfiltered_totals.count)
            json_cost(json, "unfiltered_total", profile, event, profile->unfiltered_totals.items);
        json_cost(json, "total", profile, event, profile->totals.items);
        json_close(json);
    }
    json_close(json);
}

void json_name_members(struct json_writer *json, const struct breakdown_row *row)
{
    json_string(json, "name", row->name);
    json_string_or_null(json, "file", row->file);
    json_string_or_null(json, "object", row->object);
}

void json_inclusive_members(struct json_writer *json, const quern_profile *profile,
                            struct event_list events, const int64_t *costs, bool is_bound)
{
    json_costs(json, "inclusive", profile, events, costs);
    json_bool(json, "exact", !is_bound && !profile->origin.is_estimate);
}

void json_row_members(struct json_writer *json, const quern_profile *profile,
                      struct event_list events, const struct breakdown_row *row)
{
    json_name_members(json, row);
    if (row->inclusive)
        json_calls(json, profile, row->calls);
    else
        json_uint(json, "line", row->line);
    json_costs(json, "self", profile, events, row->self);
    if (row->inclusive)
        json_inclusive_members(json, profile, events, row->inclusive, row->is_bound);
    if (row->inlined)
        json_string(json, "inlined",
                    row->inlined == INLINED_ALWAYS ? SPAN("always") : SPAN("partly"));
}
