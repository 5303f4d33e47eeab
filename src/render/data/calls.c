#include "render/data/calls.h"

#include "render/data/json.h"

static quern_error *write_neighbours(const struct calls_view *view, uint32_t function,
                                     enum direction direction, struct json_writer *json)
{
    const struct comparison *comparison = view->calls->comparison;
    SCOPED(array_free) neighbour_list list = {0};
    TRY(compared_neighbours(view->calls, function, direction, view->event, &list));
    json_list(json, direction == TO_CALLERS ? "callers" : "callees");
    for (size_t i = 0; i < list.count && (!view->top || i < view->top); i++) {
        const struct neighbour *neighbour = &list.items[i];
        json_row(json);
        json_name_members(json, neighbour->row);
        for (enum side_id side = BASE; side <= NEW; side++) {
            if (!json_start_side(json, comparison, side, neighbour->costs[side]))
                continue;
            json_calls(json, comparison->sides[side], neighbour->calls[side]);
            json_inclusive_members(json, comparison->sides[side], view->shown,
                                   neighbour->costs[side], neighbour->is_bound[side]);
            json_end_side(json, comparison);
        }
        json_close(json);
    }
    json_close(json);
    return NULL;
}

quern_error *calls_write_json(const struct calls_view *view, struct output *output)
{
    struct json_writer json = json_document(output);
    json_compared_events(&json, view->calls->comparison, view->shown);
    json_list(&json, "rows");
    for (size_t i = 0; i < view->functions->count; i++) {
        uint32_t function = view->functions->items[i];
        struct diff_row row = compared_function(view->calls, function);
        json_row(&json);
        json_compared_row_members(&json, view->calls->comparison, view->shown, &row);
        TRY(write_neighbours(view, function, TO_CALLERS, &json));
        TRY(write_neighbours(view, function, TO_CALLEES, &json));
        json_close(&json);
    }
    json_finish(&json);
    return NULL;
}
