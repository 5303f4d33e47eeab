#include "render/page_data.h"

#include <inttypes.h>

#include "model/events.h"
#include "render/heading.h"
#include "render/json.h"

void page_data_free(struct page_data *data)
{
    output_discard(&data->json);
    arena_free(&data->arena);
    breakdown_free(&data->functions);
    set_free(&data->frames);
}

static void write_text(struct output *json, const char *before, struct span text)
{
    output_text(json, before);
    json_string(json, text);
}

static quern_error *write_about(struct page_data *data)
{
    const struct flame_settings *settings = data->settings;
    struct output *json = &data->json;
    struct span inputs;
    TRY(inputs_text(data->profile, &data->arena, &inputs));
    write_text(json, "{\"about\":{\"profile\":", inputs);
    write_text(json, ",\"subtitle\":", span_of(settings->subtitle));
    write_text(json, ",\"countName\":", span_of(settings->count_name));
    output_format(json,
                  ",\"rowHeight\":%zu},\"start\":{\"event\":\"%" PRIu32
                  "\",\"view\":\"%s\",\"reverse\":\"%s\",\"inverted\":\"%s\",\"heavy\":\"%s\"}",
                  settings->row_height, settings->event, settings->opens_tree ? "tree" : "flame",
                  settings->reverse ? "true" : "", settings->inverted ? "true" : "",
                  settings->left_heavy ? "true" : "");
    return NULL;
}

static quern_error *write_events(struct page_data *data)
{
    const quern_profile *profile = data->profile;
    struct output *json = &data->json;
    struct flame_settings settings = *data->settings;
    settings.reverse = false;
    output_text(json, ",\"events\":[");
    for (settings.event = 0; settings.event < page_event_count(data); settings.event++) {
        const struct event *event = &profile->events.items[settings.event];
        struct span title, filter;
        TRY(flame_title(profile, &settings, &data->arena, &title));
        TRY(filter_text(profile, settings.event, &data->arena, &filter));
        int128 nanoseconds =
            (int128)unit_nanoseconds(event_unit(profile, settings.event)) * 1000000000;
        if (event->frequency)
            nanoseconds = (int128)1000000000 * 1000000000 / event->frequency;
        output_text(json, settings.event ? ",{" : "{");
        json_event_members(json, profile, settings.event);
        output_format(json, ",\"scale\":%d,\"nanoseconds\":%s", event->scale,
                      numeral_exact(nanoseconds, 9).text);
        write_text(json, ",\"title\":", title);
        write_text(json, ",\"filter\":", filter);
        output_char(json, '}');
    }
    output_char(json, ']');
    return NULL;
}

static int compare_functions(const void *a, const void *b, void *profile)
{
    return function_compare(profile, *(const uint32_t *)a, *(const uint32_t *)b);
}

static quern_error *write_functions(struct page_data *data)
{
    const struct breakdown_row *rows = data->functions.rows.items;
    size_t count = data->functions.rows.count;
    struct output *json = &data->json;
    SCOPED(pool_free) struct pool paths = {0};
    uint32_t *files, *objects;
    TRY(arena_new(&data->arena, &files, count));
    TRY(arena_new(&data->arena, &objects, count));
    output_text(json, ",\"functions\":{\"name\":[");
    for (size_t i = 0; i < count; i++) {
        write_text(json, i ? "," : "", rows[data->order[i]].name);
        TRY(pool_intern(&paths, rows[data->order[i]].file, &files[i]));
        TRY(pool_intern(&paths, rows[data->order[i]].object, &objects[i]));
    }
    output_text(json, "],\"mark\":[");
    for (size_t i = 0; i < count; i++)
        write_text(json, i ? "," : "",
                   span_of(inexact_mark(data->profile, rows[data->order[i]].tally)));
    output_text(json, "],");
    JSON_NUMBERS(json, "file", i, count, files[i]);
    output_char(json, ',');
    JSON_NUMBERS(json, "object", i, count, objects[i]);
    output_text(json, "},\"paths\":[");
    for (uint32_t path = 0; path < pool_count(&paths); path++)
        write_text(json, path ? "," : "", pool_get(&paths, path));
    output_char(json, ']');
    return NULL;
}

quern_error *page_data_begin(struct page_data *data)
{
    size_t count = data->profile->functions.count;
    TRY(breakdown_make(&data->functions, data->profile, BY_FUNCTION));
    TRY(arena_new(&data->arena, &data->order, count));
    TRY(arena_new(&data->arena, &data->rank, count));
    for (uint32_t function = 0; function < count; function++)
        data->order[function] = function;
    sort_items(data->order, count, sizeof *data->order, compare_functions, data->profile);
    for (uint32_t rank = 0; rank < count; rank++)
        data->rank[data->order[rank]] = rank;
    TRY(write_about(data));
    TRY(write_events(data));
    return write_functions(data);
}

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

static void write_tiers(struct output *json, const struct call_tree *tree)
{
    output_text(json, ",\"tiers\":[");
    for (size_t i = 0, written = 0; i < tree->boxes.count; i++) {
        const int64_t *tiers = tree->boxes.items[i].tiers;
        if (!costs_are_zero(tiers, TIER_COUNT))
            output_format(json, "%s[%zu,%" PRId64 ",%" PRId64 ",%" PRId64 "]", written++ ? "," : "",
                          i, tiers[0], tiers[1], tiers[2]);
    }
    output_char(json, ']');
}

static void write_base(struct output *json, const struct box *boxes, size_t count)
{
    output_text(json, ",\"base\":{");
    JSON_NUMBERS(json, "cost", i, count, boxes[i].total.base);
    output_char(json, ',');
    JSON_NUMBERS(json, "self", i, count, boxes[i].self.base);
    output_char(json, ',');
    JSON_NUMBERS(json, "width", i, count, boxes[i].total.width);
    output_char(json, ',');
    JSON_NUMBERS(json, "selfWidth", i, count, boxes[i].self.width);
    output_char(json, '}');
}

quern_error *page_data_tree(struct page_data *data, const struct stack_selection *selection,
                            size_t most_boxes)
{
    SCOPED(stack_tree_free) struct stack_tree stacks = {0};
    SCOPED(call_tree_free) struct call_tree tree = {0};
    SCOPED_ARENA(scratch);
    struct call_tree_settings shape = {.min_share = data->settings->min_share};
    TRY(stack_tree_make(&stacks, data->profile, selection));
    if (selection->event == data->settings->event && !selection->keeps_labels)
        TRY(flame_warn(data->profile, &stacks));
    if (!data->settings->has_min_share)
        TRY(fitting_share(&stacks, most_boxes, &shape.min_share));
    TRY(call_tree_make(&tree, data->profile, &stacks, &shape));
    data->coloring = flame_coloring(data->settings, &stacks);

    const struct box *boxes = tree.boxes.items;
    size_t count = tree.boxes.count;
    uint32_t *frames;
    bool has_hidden = false;
    TRY(arena_new(&scratch, &frames, count));
    for (size_t i = 0; i < count; i++) {
        struct page_frame frame = {boxes[i].function, boxes[i].type};
        TRY(set_intern(&data->frames, &frame, &frames[i]));
        has_hidden |= boxes[i].hidden_children > 0;
    }
    struct output *json = &data->json;
    output_format(json, "{\"isEstimate\":%s,\"minShare\":%s,",
                  stacks.is_estimate ? "true" : "false",
                  numeral_exact(has_hidden ? shape.min_share : 0, 9).text);
    JSON_NUMBERS(json, "depth", i, count, boxes[i].depth);
    output_char(json, ',');
    JSON_NUMBERS(json, "frame", i, count, frames[i]);
    output_char(json, ',');
    JSON_NUMBERS(json, "cost", i, count, boxes[i].total.cost);
    output_char(json, ',');
    JSON_NUMBERS(json, "self", i, count, boxes[i].self.cost);
    if (selection->base_event != NO_INDEX)
        write_base(json, boxes, count);
    write_tiers(json, &tree);
    output_char(json, '}');
    return NULL;
}

void page_data_end(struct page_data *data)
{
    const struct page_frame *frames = data->frames.items;
    struct output *json = &data->json;
    output_text(json, ",\"frames\":{");
    JSON_NUMBERS(json, "function", i, data->frames.count,
                 frames[i].function == NO_INDEX ? -1 : (int64_t)data->rank[frames[i].function]);
    output_char(json, ',');
    JSON_NUMBERS(json, "color", i, data->frames.count,
                 frame_color(data->coloring,
                             frames[i].function == NO_INDEX
                                 ? SPAN("all")
                                 : function_name(data->profile, frames[i].function),
                             (enum frame_type)frames[i].type));
    output_char(json, ',');
    JSON_NUMBERS(json, "isLeading", i, data->frames.count, frames[i].type == FRAME_LEADING);
    output_text(json, "}}");
}
