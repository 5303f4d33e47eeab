#include "tui/boxes.h"

#include "analysis/views/matched_stacks.h"
#include "render/quantity.h"

/// Reversed stacks have far more boxes than frames, so the thinnest stay out.
#define LEAST_REVERSED_SHARE (PERCENT / 100)

static void forget_tree(struct boxes *boxes)
{
    call_tree_free(&boxes->tree);
    boxes->tree = (struct call_tree){0};
    array_free(&boxes->found);
    arena_free(&boxes->arena);
    boxes->is_match = NULL;
}

void boxes_forget(struct boxes *boxes)
{
    forget_tree(boxes);
    stack_tree_free(&boxes->stacks);
    boxes->stacks = (struct stack_tree){0};
}

void boxes_free(struct boxes *boxes)
{
    boxes_forget(boxes);
    array_free(&boxes->cursor_path);
    array_free(&boxes->zoom_path);
}

static quern_error *link_boxes(struct boxes *boxes)
{
    uint32_t count = (uint32_t)boxes->tree.boxes.count;
    const struct box *all = boxes->tree.boxes.items;
    TRY(arena_new(&boxes->arena, &boxes->parent, count));
    TRY(arena_new(&boxes->arena, &boxes->end, count));
    TRY(arena_new(&boxes->arena, &boxes->is_open, count));
    for (uint32_t box = 1; box < count; box++) {
        uint32_t parent = box - 1;
        while (all[parent].depth >= all[box].depth)
            parent = boxes->parent[parent];
        boxes->parent[box] = parent;
    }
    for (uint32_t box = count; box--;) {
        boxes->end[box] = MAX(boxes->end[box], box + 1);
        boxes->end[boxes->parent[box]] = MAX(boxes->end[boxes->parent[box]], boxes->end[box]);
        boxes->is_open[box] =
            reaches_share(all[box].total.width, all[0].total.width, (percentage)25 * PERCENT);
    }
    return NULL;
}

/// It passes over functions that a filter has taken out.
static uint32_t follow_path(const struct boxes *boxes, const index_array *path)
{
    uint32_t box = 0;
    for (size_t i = path->count; i--;) {
        uint32_t child = box + 1;
        while (child < boxes->end[box] && boxes->tree.boxes.items[child].function != path->items[i])
            child = boxes->end[child];
        box = child < boxes->end[box] ? child : box;
    }
    return box;
}

static quern_error *remember_path(const struct boxes *boxes, uint32_t box, index_array *path)
{
    for (path->count = 0; box; box = boxes->parent[box])
        TRY(array_push(path, boxes->tree.boxes.items[box].function));
    return NULL;
}

static quern_error *make_tree(struct boxes *boxes, const struct query *query)
{
    if (!boxes->stacks.nodes.count)
        TRY(stack_tree_make(&boxes->stacks, &query->comparison,
                            &(struct stack_selection){query->event}));
    TRY(call_tree_make(
        &boxes->tree, &query->profile, &boxes->stacks,
        &(struct call_tree_settings){boxes->reverse, .left_heavy = true,
                                     .min_share = boxes->reverse ? LEAST_REVERSED_SHARE : 0,
                                     .size_hint = "a focus leaves fewer"}));
    TRY(link_boxes(boxes));
    boxes->zoom = follow_path(boxes, &boxes->zoom_path);
    boxes->cursor = follow_path(boxes, &boxes->cursor_path);
    if (!box_holds(boxes, boxes->zoom, boxes->cursor))
        boxes->zoom = 0;
    return NULL;
}

quern_error *boxes_zoom(struct boxes *boxes, uint32_t box)
{
    boxes->zoom = box;
    return remember_path(boxes, box, &boxes->zoom_path);
}

quern_error *boxes_go(struct browser *browser, uint32_t box)
{
    struct boxes *boxes = browser->boxes;
    boxes->cursor = box;
    if (box)
        browser_choose(browser, boxes->tree.boxes.items[box].function);
    if (!box_holds(boxes, boxes->zoom, box))
        TRY(boxes_zoom(boxes, box_holds(boxes, box, boxes->zoom) ? box : 0));
    return remember_path(boxes, box, &boxes->cursor_path);
}

static quern_error *follow_selection(struct browser *browser)
{
    const struct boxes *boxes = browser->boxes;
    const struct box *all = boxes->tree.boxes.items;
    uint32_t function = browser->place.function, widest = 0;
    if (!browser->place.is_chosen || all[boxes->cursor].function == function)
        return NULL;
    for (uint32_t box = 1; box < boxes->tree.boxes.count; box++)
        if (all[box].function == function &&
            (!widest || all[box].total.width > all[widest].total.width))
            widest = box;
    return widest ? boxes_go(browser, widest) : NULL;
}

static int compare_widths(const void *a, const void *b, void *context)
{
    const struct box *all = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(all[right].total.width, all[left].total.width);
    return order ? order : ORDER(left, right);
}

/// A function that is the only match has its own figure, which is exact where the stacks are not.
static quern_error *sum_matches(struct browser *browser, size_t count, uint32_t last)
{
    struct boxes *boxes = browser->boxes;
    struct weights sum;
    if (count == 1 && boxes->stacks.is_estimate) {
        TRY(session_need_calls(browser->session));
        struct diff_row row = compared_function(&browser->session->calls, last);
        boxes->matched = cost_of_row(&row, METRIC_INCLUSIVE, shown_query(browser)->event);
        return NULL;
    }
    TRY(matched_stacks_cost(&boxes->stacks, boxes->is_match, &sum));
    boxes->matched = box_cost(boxes, sum);
    return NULL;
}

static quern_error *find_matches(struct browser *browser)
{
    struct boxes *boxes = browser->boxes;
    const quern_profile *profile = &shown_query(browser)->profile;
    uint32_t last = 0;
    size_t count = 0;
    TRY(arena_new(&boxes->arena, &boxes->is_match, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++) {
        TRY(search_match(current_search(browser), function_name(profile, function),
                         &boxes->is_match[function]));
        count += boxes->is_match[function];
        last = boxes->is_match[function] ? function : last;
    }
    for (uint32_t box = 1; box < boxes->tree.boxes.count;
         box = box_matches(boxes, box) ? boxes->end[box] : box + 1)
        if (box_matches(boxes, box))
            TRY(array_push(&boxes->found, box));
    sort_items(boxes->found.items, boxes->found.count, sizeof *boxes->found.items, compare_widths,
               boxes->tree.boxes.items);
    return sum_matches(browser, count, last);
}

quern_error *boxes_prepare(struct browser *browser)
{
    struct boxes *boxes = browser->boxes;
    const struct search *search = current_search(browser);
    bool is_new = !boxes->tree.boxes.count, is_typed = boxes->edition != search->edition;
    if (is_new)
        TRY(make_tree(boxes, shown_query(browser)));
    if (browser->has_moved)
        TRY(follow_selection(browser));
    if (!is_new && !is_typed)
        return NULL;
    boxes->edition = search->edition;
    boxes->is_match = NULL;
    boxes->found.count = 0;
    if (search->text.count)
        TRY(find_matches(browser));
    return NULL;
}

struct span box_name(const struct browser *browser, uint32_t box)
{
    return box ? function_name(&shown_query(browser)->profile,
                               browser->boxes->tree.boxes.items[box].function)
               : SPAN("all");
}

struct shown_cost box_cost(const struct boxes *boxes, struct weights weights)
{
    return (struct shown_cost){{weights.base, weights.cost},
                               .is_estimate = boxes->stacks.is_estimate};
}

quern_error *boxes_point(struct browser *browser, struct pointed *pointed)
{
    const struct boxes *boxes = browser->boxes;
    const struct query *query = shown_query(browser);
    const struct box *box = &boxes->tree.boxes.items[boxes->cursor];
    struct cost_style style = cost_style_of(&query->comparison, query->event);
    struct shown_cost whole = box_cost(boxes, box->total);
    struct span total, self;
    pointed->name = box_name(browser, boxes->cursor);
    whole.is_estimate &= boxes->cursor > 0;
    TRY(cost_phrase(&style, whole, &browser->frame, &total));
    TRY(cost_phrase(&style, box_cost(boxes, box->self), &browser->frame, &self));
    TRY(arena_format(&browser->frame, &pointed->counter, "%s%sdepth %u of %u",
                     boxes->reverse ? "reversed, " : "", boxes->zoom ? "zoomed, " : "", box->depth,
                     boxes->tree.depth));
    if (!boxes->cursor) {
        pointed->figures = total;
        return NULL;
    }
    struct function function = query->profile.functions.items[box->function];
    point_at_row(pointed, box->function,
                 &(struct breakdown_row){pointed->name,
                                         profile_text(&query->profile, function.file),
                                         profile_text(&query->profile, function.object)});
    if (boxes->reverse)
        return arena_format(&browser->frame, &pointed->figures, "on this path: %s", total.data);
    return arena_format(&browser->frame, &pointed->figures, "on this path: self %s, inclusive %s",
                        self.data, total.data);
}

quern_error *draw_matches(struct browser *browser, struct area *area)
{
    const struct boxes *boxes = browser->boxes;
    const struct query *query = shown_query(browser);
    struct cost_style style = cost_style_of(&query->comparison, query->event);
    struct span text = SPAN("Nothing matches.");
    if (boxes->found.count) {
        TRY(cost_phrase(&style, boxes->matched, &browser->frame, &text));
        TRY(arena_format(&browser->frame, &text, "Matched %s in %s place%s", text.data,
                         count_text((int64_t)boxes->found.count).text, plural(boxes->found.count)));
    }
    if (boxes->is_match)
        draw_remark(browser, area, text);
    return NULL;
}

quern_error *boxes_reverse(struct browser *browser, int key)
{
    (void)key;
    struct boxes *boxes = browser->boxes;
    boxes->reverse = !boxes->reverse;
    boxes->cursor_path.count = boxes->zoom_path.count = 0;
    forget_tree(boxes);
    browser->has_moved = true;
    return NULL;
}

quern_error *boxes_next_match(struct browser *browser, int key)
{
    const index_array *found = &browser->boxes->found;
    size_t next = 0;
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i] == browser->boxes->cursor)
            next = (i + (key == 'N' ? found->count - 1 : 1)) % found->count;
    TRY(boxes_zoom(browser->boxes, 0));
    return boxes_go(browser, found->items[next]);
}

bool has_boxes(const struct browser *browser)
{
    return browser->boxes->tree.boxes.count > 1;
}

bool has_matches(const struct browser *browser)
{
    return browser->boxes->found.count;
}

bool is_zoomed(const struct browser *browser)
{
    return has_boxes(browser) && browser->boxes->zoom;
}
