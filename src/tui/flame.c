// The flame graph in character cells. The widest child stands first, at its parent's left edge.
#include "render/flame/palette.h"
#include "symbols/name_labels.h"
#include "tui/boxes.h"

enum { MARGIN = 1, READABLE_WIDTH = 8 };
enum { FILL_OF_MATCH = 0xe060e0, FILL_OF_REST = 0xcccccc };

struct tile {
    uint32_t box;
    int from, to; ///< Columns.
    int64_t left; ///< As a width, from the zoomed box's edge.
};

struct flame {
    ARRAY(struct tile) tiles; ///< The boxes that fill a column or more, each after its parent.
    int first_depth;          ///< Of the row at the graph's foot.
    int foot;                 ///< The most rows that a long name has covered.
    struct area area;         ///< On the last frame.
};

static struct flame *state_of(const struct browser *browser)
{
    return browser->states[VIEW_FLAME];
}

static const struct box *box_of(const struct browser *browser, uint32_t box)
{
    return &browser->boxes->tree.boxes.items[box];
}

static int columns_of(const struct browser *browser, int64_t width, uint32_t zoom)
{
    return (int)scale_rounded(width, MAX(browser->screen.width - 2 * MARGIN, 1),
                              MAX(box_of(browser, zoom)->total.width, 1));
}

static quern_error *lay_out(struct browser *browser)
{
    struct flame *state = state_of(browser);
    const struct boxes *boxes = browser->boxes;
    uint32_t zoom = boxes->zoom;
    int all = columns_of(browser, box_of(browser, zoom)->total.width, zoom);
    state->tiles.count = 0;
    TRY(array_push(&state->tiles, (struct tile){zoom, 0, all}));
    for (size_t i = 0; i < state->tiles.count; i++) {
        struct tile parent = state->tiles.items[i];
        int64_t left = parent.left;
        for (uint32_t child = parent.box + 1; child < boxes->end[parent.box];
             child = boxes->end[child]) {
            int64_t width = box_of(browser, child)->total.width;
            if (!columns_of(browser, width, zoom))
                break;
            struct tile tile = {child, columns_of(browser, left, zoom),
                                columns_of(browser, left + width, zoom), left};
            if (tile.from < tile.to)
                TRY(array_push(&state->tiles, tile));
            left += width;
        }
    }
    for (uint32_t box = zoom; box;)
        TRY(array_push(&state->tiles, (struct tile){box = boxes->parent[box], 0, all}));
    return NULL;
}

static const struct tile *tile_of(const struct browser *browser, uint32_t box)
{
    const struct flame *state = state_of(browser);
    for (size_t i = 0; i < state->tiles.count; i++)
        if (state->tiles.items[i].box == box)
            return &state->tiles.items[i];
    return NULL;
}

static quern_error *prepare(struct browser *browser)
{
    struct boxes *boxes = browser->boxes;
    if (browser->has_moved)
        state_of(browser)->foot = 0;
    TRY(boxes_prepare(browser));
    TRY(lay_out(browser));
    if (tile_of(browser, boxes->cursor))
        return NULL;
    // The cursor's box is too thin to draw, so this zooms in as far as it takes to read it.
    int64_t width = box_of(browser, boxes->cursor)->total.width;
    uint32_t zoom = boxes->cursor;
    while (zoom && columns_of(browser, width, boxes->parent[zoom]) >= READABLE_WIDTH)
        zoom = boxes->parent[zoom];
    TRY(boxes_zoom(boxes, zoom));
    return lay_out(browser);
}

static void forget(void *state)
{
    array_free(&((struct flame *)state)->tiles);
}

static int row_of(const struct browser *browser, uint32_t box)
{
    const struct flame *state = state_of(browser);
    int level = (int)box_of(browser, box)->depth - state->first_depth;
    return state->area.y + (browser->boxes->inverted ? level : state->area.height - 1 - level);
}

/// Keeps the cursor in sight, and shows as much as it can of what stands on the zoomed box.
static void scroll(struct browser *browser)
{
    enum { ROWS_AHEAD = 3 };
    struct flame *state = state_of(browser);
    const struct boxes *boxes = browser->boxes;
    int deepest = 0, cursor = (int)box_of(browser, boxes->cursor)->depth, rows = state->area.height;
    for (size_t i = 0; i < state->tiles.count; i++)
        deepest = MAX(deepest, (int)box_of(browser, state->tiles.items[i].box)->depth);
    int first = MAX(state->first_depth, (int)box_of(browser, boxes->zoom)->depth - 1);
    first = MAX(first, cursor + MIN(ROWS_AHEAD, rows / 2) + 1 - rows);
    state->first_depth = MAX(MIN(first, MIN(cursor - 1, deepest + 1 - rows)), 0);
}

/// A terminal has too few shades to make a slight change look slight.
static bool has_changed(struct weights total)
{
    return difference(total.base, total.cost) > magnitude(total.base) / 100;
}

static struct look look_of(const struct browser *browser, uint32_t id)
{
    const struct boxes *boxes = browser->boxes;
    const struct box *box = box_of(browser, id);
    struct coloring coloring = {boxes->stacks.has_types ? PALETTE_TYPES : PALETTE_HOT};
    bool is_match = box_matches(boxes, id), is_foot = !id || id < boxes->zoom;
    uint32_t fill = is_match ? FILL_OF_MATCH : FILL_OF_REST;
    if (!boxes->is_match && query_compares(shown_query(browser)))
        fill = has_changed(box->total) ? change_color(box->total.base, box->total.cost) : fill;
    else if (!boxes->is_match && !is_foot)
        fill = frame_color(coloring, box_name(browser, id), box->type);
    bool stands_out = is_match && !browser->screen.colors;
    return (struct look){stands_out || id == boxes->cursor ? COLOR_BOLD : COLOR_PLAIN,
                         id == boxes->cursor, stands_out, fill};
}

/// Without colours a box stands in brackets. A sign tells its change, where colours cannot.
static void draw_tile(struct browser *browser, const struct tile *tile, struct span label)
{
    const struct screen *screen = &browser->screen;
    struct weights total = box_of(browser, tile->box)->total;
    struct area area = {MARGIN + tile->from, row_of(browser, tile->box), tile->to - tile->from, 1};
    struct look look = look_of(browser, tile->box);
    bool has_brackets = !screen->colors && area.width > 1;
    screen_fill(screen, area, look, " ");
    int used = screen_put(screen, area.x, area.y, 1, look,
                          look.is_selected ? SPAN("▸")
                          : has_brackets   ? SPAN("[")
                                           : SPAN("▏"));
    if (has_brackets)
        screen_put(screen, area.x + --area.width, area.y, 1, look, SPAN("]"));
    if (query_compares(shown_query(browser)) && !screen->colors && has_changed(total))
        used += screen_put(screen, area.x + used, area.y, area.width - used, look,
                           total.cost > total.base ? SPAN("+") : SPAN("-"));
    screen_put(screen, area.x + used, area.y, area.width - used, look, label);
}

static quern_error *draw(struct browser *browser, struct stage stage)
{
    enum { SHORTEST_LABEL = 3 };
    struct flame *state = state_of(browser);
    if (!has_boxes(browser)) {
        draw_notice(browser, stage.area, SPAN("There are no stacks to show."));
        return NULL;
    }
    TRY(draw_matches(browser, &stage.area));
    // The graph does not sink back under a short name, or it would jump with each step.
    state->foot = MAX(state->foot, stage.covered);
    stage.area.height = MAX(stage.area.height - state->foot, 2);
    state->area = stage.area;
    scroll(browser);
    int edges = browser->screen.colors ? 1 : 2 + query_compares(shown_query(browser));
    SCOPED_ARRAY(struct name_label) labels = {0};
    SCOPED(array_free) index_array labelled = {0};
    for (uint32_t i = 0; i < state->tiles.count; i++) {
        const struct tile *tile = &state->tiles.items[i];
        int room = tile->to - tile->from - edges;
        if (!area_holds(stage.area, stage.area.x, row_of(browser, tile->box)))
            continue;
        draw_tile(browser, tile, SPAN(""));
        if (room < SHORTEST_LABEL)
            continue;
        TRY(array_push(&labels,
                       (struct name_label){box_name(browser, tile->box), (size_t)room, true}));
        TRY(array_push(&labelled, i));
    }
    TRY(name_labels_fit(labels.items, labels.count, &browser->frame));
    for (size_t i = 0; i < labels.count; i++)
        draw_tile(browser, &state->tiles.items[labelled.items[i]], labels.items[i].text);
    return NULL;
}

/// The nearest box of the cursor's row on one side, or the cursor.
static uint32_t beside(const struct browser *browser, int side)
{
    const struct flame *state = state_of(browser);
    const struct tile *own = tile_of(browser, browser->boxes->cursor), *nearest = own;
    for (const struct tile *tile = state->tiles.items;
         tile < state->tiles.items + state->tiles.count; tile++)
        if (box_of(browser, tile->box)->depth == box_of(browser, own->box)->depth &&
            ORDER(tile->from, own->from) == side &&
            (nearest == own || ORDER(nearest->from, tile->from) == side))
            nearest = tile;
    return nearest->box;
}

static quern_error *move_sideways(struct browser *browser, int key)
{
    return boxes_go(browser, beside(browser, key == PRESS_LEFT || key == 'h' ? -1 : 1));
}

static quern_error *climb(struct browser *browser, bool goes_up, int rows)
{
    const struct boxes *boxes = browser->boxes;
    uint32_t box = boxes->cursor;
    for (; rows > 0; rows--) {
        if (goes_up == boxes->inverted)
            box = boxes->parent[box];
        else if (box + 1 < boxes->end[box] && tile_of(browser, box + 1))
            box++;
    }
    return boxes_go(browser, box);
}

static quern_error *move_by_row(struct browser *browser, int key)
{
    return climb(browser, key == PRESS_UP || key == 'k', 1);
}

static quern_error *move_by_wheel(struct browser *browser, int key)
{
    return climb(browser, key == PRESS_WHEEL_UP, 2);
}

static quern_error *move_by_page(struct browser *browser, int key)
{
    return climb(browser, key == PRESS_PAGE_UP || key == 'b', state_of(browser)->area.height - 1);
}

static quern_error *go_to_root(struct browser *browser, int key)
{
    (void)key;
    return boxes_go(browser, 0);
}

static quern_error *zoom_in(struct browser *browser, int key)
{
    (void)key;
    return boxes_zoom(browser->boxes, browser->boxes->cursor);
}

static quern_error *zoom_out(struct browser *browser, int key)
{
    (void)key;
    uint32_t box = browser->boxes->cursor;
    TRY(boxes_zoom(browser->boxes, 0));
    TRY(lay_out(browser));
    while (!tile_of(browser, box))
        box = browser->boxes->parent[box];
    return boxes_go(browser, box);
}

static quern_error *flip(struct browser *browser, int key)
{
    (void)key;
    browser->boxes->inverted = !browser->boxes->inverted;
    return NULL;
}

static quern_error *click(struct browser *browser, struct press press)
{
    const struct flame *state = state_of(browser);
    for (size_t i = 0; press.key == PRESS_BUTTON && has_boxes(browser) && i < state->tiles.count;
         i++) {
        const struct tile *tile = &state->tiles.items[i];
        if (area_holds(state->area, press.x, press.y) && press.y == row_of(browser, tile->box) &&
            press.x - MARGIN >= tile->from && press.x - MARGIN < tile->to)
            return tile->box == browser->boxes->cursor ? zoom_in(browser, 0)
                                                       : boxes_go(browser, tile->box);
    }
    return NULL;
}

static const struct binding keys[] = {
    {{'n', 'N'},
     "n",
     "next match",
     "Go to the next match; N goes back",
     boxes_next_match,
     has_matches},
    {{PRESS_ENTER, 'z'}, "Enter", "zoom", "Zoom to the box; z does so too", zoom_in, has_boxes},
    {{'0'}, "0", "zoom out", "Reset the zoom", zoom_out, is_zoomed},
    {{PRESS_LEFT, PRESS_RIGHT, 'h', 'l'},
     "← → h l",
     NULL,
     "Go to the next box of the row",
     move_sideways,
     has_boxes},
    {{PRESS_UP, PRESS_DOWN, 'k', 'j'},
     "↑ ↓ k j",
     NULL,
     "Go to the parent, or to the widest child",
     move_by_row,
     has_boxes},
    {{PRESS_WHEEL_UP, PRESS_WHEEL_DOWN}, .act = move_by_wheel, .applies = has_boxes},
    {{PRESS_PAGE_UP, PRESS_PAGE_DOWN, 'b', ' '}, .act = move_by_page, .applies = has_boxes},
    {{PRESS_HOME}, "Home", NULL, "Go to the root", go_to_root, has_boxes},
    {{'/', 'f'}, "/", "search", "Search the stacks", start_search},
    {{'r'}, "r", "reverse", "Reverse the stacks", boxes_reverse},
    {{'i'}, "i", "flip", "Turn the graph upside down", flip},
    {{0}},
};

const struct view flame_view = {
    .title = "Flame",
    .state_size = sizeof(struct flame),
    .selects = true,
    .lack = lack_of_calls,
    .prepare = prepare,
    .forget = forget,
    .point = boxes_point,
    .draw = draw,
    .click = click,
    .search = VIEW_TREE,
    .keys = keys,
};
