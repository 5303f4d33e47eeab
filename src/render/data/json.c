#include "render/data/json.h"

#include "model/events.h"
#include "render/quantity.h"

void json_string_or_null(struct output *output, struct span text)
{
    if (text.size)
        json_string(output, text);
    else
        output_text(output, "null");
}

void json_bool(struct output *output, bool value)
{
    output_text(output, value ? "true" : "false");
}

void json_costs(struct output *output, const quern_profile *profile, struct event_list events,
                const int64_t *costs)
{
    output_char(output, '{');
    for (size_t i = 0; i < events.count; i++) {
        uint32_t event = events.events[i];
        output_text(output, i ? ", " : "");
        json_string(output, event_name(profile, event));
        output_text(output, ": ");
        if (profile->events.items[event].scale)
            output_text(output, cost_exact(profile, event, costs[event]).text);
        else
            output_i64(output, costs[event]);
    }
    output_char(output, '}');
}

void json_calls(struct output *output, const quern_profile *profile, int64_t calls)
{
    if (profile->origin.counts_calls)
        output_i64(output, calls);
    else
        output_text(output, "null");
}

void json_event_members(struct output *output, const quern_profile *profile, size_t event)
{
    const struct event *described = &profile->events.items[event];
    output_text(output, "\"name\": ");
    json_string(output, event_name(profile, event));
    output_text(output, ", \"unit\": ");
    json_string(output, event_unit(profile, event));
    if (described->long_name) {
        output_text(output, ", \"long_name\": ");
        json_string(output, profile_text(profile, described->long_name));
    }
    if (described->frequency) {
        output_text(output, ", \"frequency\": ");
        output_u64(output, described->frequency);
    }
    if (described->is_derived)
        output_text(output, ", \"derived\": true");
}

void json_begin(struct output *output, const quern_profile *profile, struct event_list events)
{
    output_text(output, "{\"schema\": 1,\n \"events\": [");
    for (size_t i = 0; i < events.count; i++) {
        uint32_t event = events.events[i];
        output_text(output, i ? ",\n  {" : "\n  {");
        json_event_members(output, profile, event);
        if (profile->unfiltered_totals.count)
            output_format(output, ", \"unfiltered_total\": %s",
                          cost_exact(profile, event, profile->unfiltered_totals.items[event]).text);
        output_format(output, ", \"total\": %s}",
                      cost_exact(profile, event, profile->totals.items[event]).text);
    }
    output_char(output, ']');
}

void json_name_members(struct output *output, const struct breakdown_row *row)
{
    output_text(output, "\"name\": ");
    json_string(output, row->name);
    output_text(output, ", \"file\": ");
    json_string_or_null(output, row->file);
    output_text(output, ", \"object\": ");
    json_string_or_null(output, row->object);
}

void json_inclusive_members(struct output *output, const quern_profile *profile,
                            struct event_list events, const int64_t *costs, bool is_bound)
{
    output_text(output, ", \"inclusive\": ");
    json_costs(output, profile, events, costs);
    output_text(output, ", \"exact\": ");
    json_bool(output, !is_bound && !profile->origin.is_estimate);
}

void json_row_members(struct output *output, const quern_profile *profile, struct event_list events,
                      const struct breakdown_row *row)
{
    json_name_members(output, row);
    output_text(output, row->inclusive ? ", \"calls\": " : ", \"line\": ");
    if (row->inclusive)
        json_calls(output, profile, row->calls);
    else
        output_u64(output, row->line);
    output_text(output, ", \"self\": ");
    json_costs(output, profile, events, row->self);
    if (row->inclusive)
        json_inclusive_members(output, profile, events, row->inclusive, row->is_bound);
}
