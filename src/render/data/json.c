#include "render/data/json.h"

#include "model/events.h"
#include "render/quantity.h"

enum { SCHEMA = 1 };

void json_cost(struct json_writer *json, const char *key, const quern_profile *profile,
               size_t event, const int64_t *costs)
{
    json_raw(json, key);
    output_text(json->output, cost_exact(profile, event, costs[event]).text);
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

void json_one_cost(struct json_writer *json, const char *key, const quern_profile *profile,
                   size_t event, int64_t cost)
{
    json_object(json, key);
    json_key(json, event_name(profile, event));
    json_raw(json, NULL);
    output_text(json->output, cost_exact(profile, event, cost).text);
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
    struct comparison alone = comparison_without_base(profile);
    json_compared_events(json, &alone, events);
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
    if (is_bound || profile->origin.is_estimate)
        json_string(json, "bound", span_of(bound_name(profile_bound(profile))));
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

bool json_start_side(struct json_writer *json, const struct comparison *comparison,
                     enum side_id side, bool is_present)
{
    if (!comparison->sides[BASE])
        return side == NEW;
    (is_present ? json_object : json_null)(json, side == BASE ? "base" : "new");
    return is_present;
}

void json_end_side(struct json_writer *json, const struct comparison *comparison)
{
    if (comparison->sides[BASE])
        json_close(json);
}

void json_compared_event_members(struct json_writer *json, const struct comparison *comparison,
                                 size_t event)
{
    const quern_profile *base = comparison->sides[BASE], *now = comparison->sides[NEW];
    json_event_members(json, now, event);
    if (base && base->unfiltered_totals.count)
        json_cost(json, "unfiltered_base", base, event, base->unfiltered_totals.items);
    if (now->unfiltered_totals.count)
        json_cost(json, base ? "unfiltered_new" : "unfiltered_total", now, event,
                  now->unfiltered_totals.items);
    if (base)
        json_cost(json, "base", base, event, base->totals.items);
    json_cost(json, base ? "new" : "total", now, event, now->totals.items);
}

void json_compared_events(struct json_writer *json, const struct comparison *comparison,
                          struct event_list events)
{
    json_list(json, "events");
    for (size_t i = 0; i < events.count; i++) {
        json_row(json);
        json_compared_event_members(json, comparison, events.events[i]);
        json_close(json);
    }
    json_close(json);
}

void json_compared_row_members(struct json_writer *json, const struct comparison *comparison,
                               struct event_list events, const struct diff_row *row)
{
    const struct breakdown_row *named = diff_row_name(row);
    if (!comparison->sides[BASE]) {
        json_row_members(json, comparison->sides[NEW], events, named);
        return;
    }
    json_name_members(json, named);
    if (!named->inclusive)
        json_uint(json, "line", named->line);
    for (enum side_id side = BASE; side <= NEW; side++) {
        const struct breakdown_row *found = row->sides[side];
        const quern_profile *profile = comparison->sides[side];
        if (!json_start_side(json, comparison, side, found) || !found)
            continue;
        json_costs(json, "self", profile, events, found->self);
        if (found->inclusive) {
            json_inclusive_members(json, profile, events, found->inclusive, found->is_bound);
            json_calls(json, profile, found->calls);
        }
        json_end_side(json, comparison);
    }
}
