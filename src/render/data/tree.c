#include "render/data/tree.h"

#include "render/data/json.h"

static int64_t cost_on(struct weights weights, enum side_id side)
{
    return side == NEW ? weights.cost : weights.base;
}

static void write_box(const struct tree_view *view, const struct box *box, struct json_writer *json)
{
    const quern_profile *profile = view->comparison->sides[NEW];
    const struct function *function = &profile->functions.items[box->function];
    bool reverse = view->settings.reverse;
    json_row(json);
    json_uint(json, "depth", box->depth - 1);
    json_name_members(json,
                      &(struct breakdown_row){.name = function_name(profile, box->function),
                                              .file = profile_text(profile, function->file),
                                              .object = profile_text(profile, function->object)});
    for (enum side_id side = BASE; side <= NEW; side++) {
        if (!json_start_side(json, view->comparison, side, true))
            continue;
        json_one_cost(json, "self", profile, view->event,
                      cost_on(reverse ? box->total : box->self, side));
        if (!reverse)
            json_one_cost(json, "inclusive", profile, view->event, cost_on(box->total, side));
        json_end_side(json, view->comparison);
    }
    json_bool(json, "exact", !view->is_estimate);
    if (view->is_estimate)
        json_string(json, "bound", span_of(bound_name(BOUND_ESTIMATE)));
    if (tree_has_calls(view))
        json_int(json, "calls", box->calls);
    else
        json_null(json, "calls");
    json_uint(json, "left_out", box->hidden_children);
    json_close(json);
}

void tree_write_json(const struct tree_view *view, struct output *output)
{
    struct json_writer json = json_document(output);
    json_compared_events(&json, view->comparison, (struct event_list){&view->event, 1});
    json_list(&json, "rows");
    for (size_t i = 1; i < view->tree.boxes.count; i++)
        write_box(view, &view->tree.boxes.items[i], &json);
    json_finish(&json);
}
