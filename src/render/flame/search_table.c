// What a picture's script needs to search it.
#include "render/flame/picture.h"
#include "render/markup.h"

struct undrawn {
    struct span name;
    const struct name_cost *cost;
};

static int compare_names(const void *a, const void *b, void *unused)
{
    (void)unused;
    return span_compare(((const struct undrawn *)a)->name, ((const struct undrawn *)b)->name);
}

/// Only of plain characters, which the script counts as bytes are counted here.
static size_t shared_start(struct span a, struct span b)
{
    size_t size = 0;
    while (size < MIN(a.size, b.size) && a.data[size] == b.data[size] && a.data[size] >= ' ' &&
           a.data[size] <= '~')
        size++;
    return size;
}

static void write_costs(struct output *output, const struct name_cost *cost)
{
    output_char(output, '\n');
    output_text(output, cost->is_exact ? "" : "~");
    for (int side = NEW; side >= BASE; side--) {
        output_i64(output, cost->sides[side]);
        output_char(output, ' ');
    }
}

quern_error *write_search_table(const struct picture *picture, struct output *output)
{
    const quern_profile *profile = picture->profile;
    const struct name_costs costs = picture->costs;
    const struct call_tree *boxes = &picture->tree;
    SCOPED_ARRAY(struct undrawn) undrawn = {0};
    SCOPED_ARENA(scratch);
    bool *is_drawn;
    TRY(arena_new(&scratch, &is_drawn, costs.list.count));
    output_format(output, "<metadata id=\"costs\" data-compares=\"%s\" data-estimate=\"%s\">",
                  picture->compares ? "true" : "", picture->stacks.is_estimate ? "true" : "");
    for (size_t box = 1; box < boxes->boxes.count; box++) {
        uint32_t place = costs.place_of.items[boxes->boxes.items[box].function];
        if (is_drawn[place])
            continue;
        is_drawn[place] = true;
        write_costs(output, &costs.list.items[place]);
        output_char(output, '#');
        output_i64(output, (int64_t)box);
    }
    for (uint32_t place = 0; place < costs.list.count; place++)
        if (!is_drawn[place] && !costs_are_zero(costs.list.items[place].sides, 2))
            TRY(array_push(&undrawn,
                           (struct undrawn){profile_text(profile, costs.list.items[place].name),
                                            &costs.list.items[place]}));
    sort_items(undrawn.items, undrawn.count, sizeof *undrawn.items, compare_names, NULL);
    struct span last = SPAN("");
    for (size_t i = 0; i < undrawn.count; i++) {
        struct span name = undrawn.items[i].name;
        size_t shared = shared_start(last, name);
        write_costs(output, undrawn.items[i].cost);
        output_i64(output, (int64_t)shared);
        output_char(output, ' ');
        markup_text(output, span_from(name, shared));
        last = name;
    }
    output_text(output, "</metadata>\n");
    return output_take_fault(output);
}
