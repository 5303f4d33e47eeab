#include "render/data/calls.h"

#include "render/data/json.h"

static quern_error *write_neighbours(const struct calls_view *view, uint32_t function,
                                     enum direction direction, struct json_writer *json)
{
    const quern_profile *profile = &view->calls->profiles[NEW];
    SCOPED(array_free) neighbour_list list = {0};
    TRY(compared_neighbours(view->calls, function, direction, view->event, &list));
    json_list(json, direction == TO_CALLERS ? "callers" : "callees");
    for (size_t i = 0; i < list.count && (!view->top || i < view->top); i++) {
        const struct neighbour *neighbour = &list.items[i];
        json_row(json);
        json_name_members(json, neighbour->row);
        json_calls(json, profile, neighbour->calls[NEW]);
        json_inclusive_members(json, profile, view->shown, neighbour->costs[NEW],
                               neighbour->is_bound[NEW]);
        json_close(json);
    }
    json_close(json);
    return NULL;
}

quern_error *calls_write_json(const struct calls_view *view, struct output *output)
{
    struct json_writer json = json_document(output);
    json_events(&json, &view->calls->profiles[NEW], view->shown);
    json_list(&json, "rows");
    for (size_t i = 0; i < view->functions->count; i++) {
        uint32_t function = view->functions->items[i];
        json_row(&json);
        json_row_members(&json, &view->calls->profiles[NEW], view->shown,
                         compared_function(view->calls, function).sides[NEW]);
        TRY(write_neighbours(view, function, TO_CALLERS, &json));
        TRY(write_neighbours(view, function, TO_CALLEES, &json));
        json_close(&json);
    }
    json_finish(&json);
    return NULL;
}
