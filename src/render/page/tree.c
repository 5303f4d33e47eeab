// A call tree, as a page holds it: an array for each property of a box, such as its depth and its
// cost. Boxes that look the same share a frame. A tree with too many boxes loses those below a
// share of the total.
#include "render/page/data.h"

/// What makes two boxes look the same.
struct frame {
    uint32_t function, type;
};

/// The least of 0.0001%, 0.001% and so on that leaves few enough frames.
static quern_error *fitting_share(const struct stack_tree *stacks, size_t most_boxes,
                                  percentage *share)
{
    size_t count = stacks->nodes.count;
    *share = 0;
    if (count <= most_boxes)
        return NULL;
    SCOPED_ARENA(scratch);
    int64_t *widths;
    TRY(arena_new(&scratch, &widths, count));
    for (size_t node = count - 1; node > 0; node--) {
        TRY(cost_add(&widths[node], stacks->nodes.items[node].self.width));
        TRY(cost_add(&widths[stacks->nodes.items[node].parent], widths[node]));
    }
    for (;; *share = *share ? *share * 10 : PERCENT / 10000) {
        size_t kept = 0;
        for (size_t node = 0; node < count; node++)
            kept += widths[node] && reaches_share(widths[node], widths[0], *share);
        if (kept <= most_boxes || *share == PERCENT / 10)
            return NULL;
    }
}

static void write_tiers(struct json_writer *json, const struct call_tree *tree)
{
    json_array(json, "tiers");
    for (size_t i = 0; i < tree->boxes.count; i++) {
        const int64_t *tiers = tree->boxes.items[i].tiers;
        if (costs_are_zero(tiers, TIER_COUNT))
            continue;
        json_array(json, NULL);
        json_uint(json, NULL, i);
        for (size_t tier = 0; tier < TIER_COUNT; tier++)
            json_int(json, NULL, tiers[tier]);
        json_close(json);
    }
    json_close(json);
}

static void write_base(struct json_writer *json, const struct box *boxes, size_t count)
{
    json_object(json, "base");
    JSON_INTS(json, "cost", i, count, boxes[i].total.base);
    JSON_INTS(json, "self", i, count, boxes[i].self.base);
    JSON_INTS(json, "width", i, count, boxes[i].total.width);
    JSON_INTS(json, "selfWidth", i, count, boxes[i].self.width);
    json_close(json);
}

static void write_frames(struct json_writer *json, struct page_tree request,
                         struct coloring coloring, const struct frame *frames, size_t count)
{
    json_object(json, "frames");
    JSON_INTS(json, "function", i, count,
              frames[i].function == NO_INDEX ? -1 : (int64_t)request.page_id[frames[i].function]);
    JSON_INTS(json, "color", i, count,
              frame_color(coloring,
                          frames[i].function == NO_INDEX
                              ? SPAN("all")
                              : function_name(request.comparison.sides[NEW], frames[i].function),
                          (enum frame_type)frames[i].type));
    JSON_INTS(json, "isLeading", i, count, frames[i].type == FRAME_LEADING);
    json_close(json);
}

quern_error *page_tree(struct page_tree request, const struct flame_settings *settings,
                       struct json_writer *json)
{
    const quern_profile *profile = request.comparison.sides[NEW];
    SCOPED(stack_tree_free) struct stack_tree stacks = {0};
    SCOPED(call_tree_free) struct call_tree tree = {0};
    SCOPED_SET(struct frame) frames = {0};
    SCOPED_ARENA(scratch);
    struct call_tree_settings shape = {.min_share = settings->min_share};
    TRY(stack_tree_make(&stacks, &request.comparison,
                        &(struct stack_selection){request.event, .drops_negative = true}));
    if (request.warnings)
        TRY(flame_warn(request.warnings, profile, &stacks));
    if (!settings->has_min_share)
        TRY(fitting_share(&stacks, request.most_boxes, &shape.min_share));
    TRY(call_tree_make(&tree, profile, &stacks, &shape));

    const struct box *boxes = tree.boxes.items;
    size_t count = tree.boxes.count;
    uint32_t *frame_of;
    bool has_hidden = false;
    TRY(arena_new(&scratch, &frame_of, count));
    for (size_t i = 0; i < count; i++) {
        struct frame frame = {boxes[i].function, boxes[i].type};
        TRY(set_intern(&frames, &frame, &frame_of[i]));
        has_hidden |= boxes[i].hidden_children > 0;
    }
    json_object(json, NULL);
    json_bool(json, "isEstimate", stacks.is_estimate);
    json_decimal(json, "minShare", has_hidden ? shape.min_share : 0, 9);
    json_uint(json, "negatives", stacks.dropped);
    JSON_INTS(json, "depth", i, count, boxes[i].depth);
    JSON_INTS(json, "frame", i, count, frame_of[i]);
    JSON_INTS(json, "cost", i, count, boxes[i].total.cost);
    JSON_INTS(json, "self", i, count, boxes[i].self.cost);
    if (request.comparison.sides[BASE])
        write_base(json, boxes, count);
    write_tiers(json, &tree);
    write_frames(json, request, flame_coloring(settings, &stacks), frames.items, frames.count);
    json_close(json);
    return NULL;
}
