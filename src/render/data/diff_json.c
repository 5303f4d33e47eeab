// A comparison as JSON.
#include "render/data/diff.h"
#include "render/data/json.h"

static void write_events(const struct diff_view *view, struct json_writer *json)
{
    const quern_profile *base = view->diff->profiles[BASE], *now = view->diff->profiles[NEW];
    json_list(json, "events");
    for (size_t i = 0; i < view->events.count; i++) {
        uint32_t event = view->events.events[i];
        json_row(json);
        json_event_members(json, now, event);
        if (base->unfiltered_totals.count)
            json_cost(json, "unfiltered_base", base, event, base->unfiltered_totals.items);
        if (now->unfiltered_totals.count)
            json_cost(json, "unfiltered_new", now, event, now->unfiltered_totals.items);
        json_cost(json, "base", base, event, base->totals.items);
        json_cost(json, "new", now, event, now->totals.items);
        json_close(json);
    }
    json_close(json);
}

static void write_side(const struct diff_view *view, const struct diff_row *row, enum side_id side,
                       struct json_writer *json)
{
    const struct breakdown_row *found = row->sides[side];
    const quern_profile *profile = view->diff->profiles[side];
    const char *key = side == BASE ? "base" : "new";
    if (!found) {
        json_null(json, key);
        return;
    }
    json_object(json, key);
    json_costs(json, "self", profile, view->events, found->self);
    if (found->inclusive) {
        json_inclusive_members(json, profile, view->events, found->inclusive, found->is_bound);
        json_calls(json, profile, found->calls);
    }
    json_close(json);
}

void diff_write_json(const struct diff_view *view, struct output *output)
{
    struct json_writer json = json_document(output);
    write_events(view, &json);
    json_break(&json);
    json_bool(&json, "failed", view->verdict->fails);
    json_list(&json, "rows");
    for (size_t i = 0; i < view->shown; i++) {
        const struct diff_row *row = &view->diff->rows.items[i];
        json_row(&json);
        json_name_members(&json, diff_row_name(row));
        if (!diff_row_name(row)->inclusive)
            json_uint(&json, "line", diff_row_name(row)->line);
        write_side(view, row, BASE, &json);
        write_side(view, row, NEW, &json);
        json_close(&json);
    }
    json_finish(&json);
}
