#include "analysis/compare/calls.h"

#include "analysis/transform/reshape.h"
#include "model/share.h"

quern_error *compared_calls_make(struct compared_calls *calls, const struct comparison *comparison)
{
    const quern_profile *base = comparison->sides[BASE];
    calls->comparison = comparison;
    for (enum side_id side = base ? BASE : NEW; side <= NEW; side++) {
        TRY(profile_share_timeless(&calls->profiles[side], comparison->sides[side]));
        TRY(call_graph_make(&calls->graphs[side], &calls->profiles[side]));
    }
    TRY(arena_new_indexes(&calls->arena, &calls->base_of, comparison->sides[NEW]->functions.count));
    for (uint32_t function = 0; base && function < base->functions.count; function++)
        if (function_is_present(base, function))
            calls->base_of[comparison_function(comparison, BASE, function)] = function;
    return NULL;
}

void compared_calls_free(struct compared_calls *calls)
{
    for (enum side_id side = BASE; side <= NEW; side++) {
        call_graph_free(&calls->graphs[side]);
        profile_clear(&calls->profiles[side]);
    }
    arena_free(&calls->arena);
    *calls = (struct compared_calls){0};
}

/// The function's id on that side, or NO_INDEX.
static uint32_t own_id(const struct compared_calls *calls, enum side_id side, uint32_t function)
{
    if (function >= calls->profiles[NEW].functions.count)
        return NO_INDEX;
    return side == NEW ? function : calls->base_of[function];
}

struct diff_row compared_function(const struct compared_calls *calls, uint32_t function)
{
    struct diff_row row = {0};
    for (enum side_id side = BASE; side <= NEW; side++) {
        uint32_t id = own_id(calls, side, function);
        row.sides[side] = id == NO_INDEX ? NULL : call_graph_row(&calls->graphs[side], id);
    }
    return row;
}

quern_error *compared_find(const struct compared_calls *calls, const char *name, size_t event,
                           index_array *functions)
{
    if (!calls->comparison->sides[BASE])
        return call_graph_find(&calls->graphs[NEW], name, event, functions);
    SCOPED(diff_free) struct diff diff = {0};
    size_t before = functions->count;
    TRY(diff_pair(&diff, calls->comparison, BY_FUNCTION));
    diff.event = event;
    TRY(diff_find(&diff, name, false, functions));
    for (size_t i = before; i < functions->count; i++)
        functions->items[i] =
            diff_row_function(calls->comparison, &diff.rows.items[functions->items[i]]);
    return NULL;
}

struct neighbour_order {
    const quern_profile *profile;
    size_t event;
};

static int64_t cost_on(const struct neighbour *neighbour, enum side_id side, size_t event)
{
    return neighbour->costs[side] ? neighbour->costs[side][event] : 0;
}

static int compare_neighbours(const void *a, const void *b, void *context)
{
    const struct neighbour_order *by = context;
    const struct neighbour *left = a, *right = b;
    int order = ORDER(difference(cost_on(right, BASE, by->event), cost_on(right, NEW, by->event)),
                      difference(cost_on(left, BASE, by->event), cost_on(left, NEW, by->event)));
    if (!order)
        order = ORDER(cost_on(right, NEW, by->event), cost_on(left, NEW, by->event));
    return order ? order : function_compare(by->profile, left->function, right->function);
}

quern_error *compared_neighbours(const struct compared_calls *calls, uint32_t function,
                                 enum direction direction, size_t event, neighbour_list *neighbours)
{
    SCOPED_SET(uint32_t) known = {0};
    neighbours->count = 0;
    for (enum side_id side = BASE; side <= NEW; side++) {
        const struct call_graph *graph = &calls->graphs[side];
        const struct buckets *edges = call_graph_edges(graph, direction);
        uint32_t id = own_id(calls, side, function);
        if (id == NO_INDEX)
            continue;
        for (uint32_t i = edges->starts[id]; i < edges->starts[id + 1]; i++) {
            uint32_t edge = edges->members[i], own = edge_far_end(graph, edge, direction),
                     other = comparison_function(calls->comparison, side, own), place;
            TRY(set_intern(&known, &other, &place));
            TRY(array_resize(neighbours, known.count));
            struct neighbour *neighbour = &neighbours->items[place];
            neighbour->function = other;
            neighbour->row = call_graph_row(graph, own);
            neighbour->costs[side] = edge_costs(graph, edge);
            neighbour->calls[side] = graph->edges.items[edge].calls;
            neighbour->is_bound[side] = graph->edges.items[edge].is_bound;
        }
    }
    sort_items(neighbours->items, neighbours->count, sizeof *neighbours->items, compare_neighbours,
               &(struct neighbour_order){&calls->profiles[NEW], event});
    return NULL;
}

static quern_error *list_side(struct compared_calls *calls, enum side_id side, uint32_t function,
                              bool by_instruction, struct listing *listing)
{
    if (!calls->nodes[side].starts) {
        TRY(profile_to_graph(&calls->profiles[side]));
        TRY(nodes_by_function(&calls->profiles[side], &calls->arena, &calls->nodes[side]));
    }
    return listing_make(listing, &calls->graphs[side], &calls->nodes[side], function,
                        by_instruction);
}

/// The new side's string for a file of the base, or 0. Builds in two folders share only the last
/// part of a path, which counts if just one of the listing's files has it.
static uint32_t file_on_new_side(const quern_profile *now, const struct listing *listing,
                                 size_t own_entries, struct span path)
{
    uint32_t same = pool_find(&now->strings, path), alike = 0;
    bool is_ambiguous = false;
    for (size_t i = 0; i < own_entries; i++) {
        uint32_t file = listing->entries.items[i].site.file;
        if (file == same)
            return same;
        if (file == alike ||
            !span_equals(span_base_name(profile_text(now, file)), span_base_name(path)))
            continue;
        is_ambiguous |= alike != 0;
        alike = file;
    }
    return alike && !is_ambiguous ? alike : same == NO_INDEX ? 0 : same;
}

static quern_error *add_base(struct compared_calls *calls, const struct listing *before,
                             struct listing *listing)
{
    const quern_profile *base = &calls->profiles[BASE], *now = &calls->profiles[NEW];
    size_t own_entries = listing->entries.count;
    uint32_t file = 0;
    for (size_t i = 0; i < before->entries.count; i++) {
        const struct listing_entry *old = &before->entries.items[i];
        if (!i || old->site.file != old[-1].site.file)
            file = file_on_new_side(now, listing, own_entries, profile_text(base, old->site.file));
        struct listing_entry entry = {
            .site = {.file = file, .line = file || !old->site.file ? old->site.line : 0},
            .kind = old->kind,
            .function = comparison_function(calls->comparison, BASE, old->function),
            .is_inlined = old->is_inlined,
            .base_calls = old->calls,
            .is_base_bound = old->is_bound,
        };
        TRY(arena_new(&listing->arena, &entry.costs, event_count(now)));
        TRY(arena_new(&listing->arena, &entry.base_costs, event_count(now)));
        TRY(costs_add(entry.base_costs, old->costs, event_count(now)));
        TRY(array_push(&listing->entries, entry));
    }
    return listing_add_up(listing, &calls->graphs[NEW]);
}

quern_error *compared_listing(struct compared_calls *calls, uint32_t function, bool by_instruction,
                              struct listing *listing)
{
    if (own_id(calls, NEW, function) == NO_INDEX)
        return NULL;
    TRY(list_side(calls, NEW, function, by_instruction, listing));
    if (by_instruction || calls->base_of[function] == NO_INDEX)
        return NULL;
    SCOPED(listing_free) struct listing before = {0};
    TRY(list_side(calls, BASE, calls->base_of[function], false, &before));
    return add_base(calls, &before, listing);
}
