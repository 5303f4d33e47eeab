#include "analysis/views/name_costs.h"

#include "model/events.h"

static quern_error *add_stacks(struct name_costs *costs, const struct stack_tree *stacks)
{
    SCOPED_ARENA(scratch);
    SCOPED(tree_free) struct tree tree = {0};
    const struct stack_node *nodes = stacks->nodes.items;
    uint32_t *places;
    bool *is_nested;
    TRY(array_reserve(&tree.branches, stacks->nodes.count));
    TRY(arena_new_indexes(&scratch, &places, stacks->nodes.count));
    for (size_t node = 1; node < stacks->nodes.count; node++) {
        places[node] = costs->place_of.items[nodes[node].function];
        TRY(array_push(&tree.branches, (struct tree_node){nodes[node].parent, places[node]}));
    }
    TRY(tree_find_nested(&tree, places, costs->list.count, &scratch, &is_nested));
    for (enum side_id side = BASE; side <= NEW; side++)
        for (size_t node = 1; node < stacks->totals[side].count; node++)
            TRY(cost_add(&costs->list.items[places[node]].sides[side],
                         is_nested[node] ? 0 : stacks->totals[side].items[node]));
    return NULL;
}

/// A graph knows most inclusive costs better than its estimate does.
static quern_error *take_exact_costs(struct name_costs *costs, const struct comparison *comparison,
                                     enum side_id side, size_t event)
{
    const quern_profile *profile = comparison->sides[side];
    if (!profile || profile_has_exact_stacks(profile))
        return NULL;
    SCOPED_ARENA(scratch);
    uint32_t *counts;
    TRY(arena_new(&scratch, &counts, costs->list.count));
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t function = 0; function < profile->functions.count; function++) {
            if (!function_is_present(profile, function))
                continue;
            uint32_t place = costs->place_of.items[comparison_function(comparison, side, function)];
            struct name_cost *cost = &costs->list.items[place];
            if (!pass)
                counts[place]++;
            else if (counts[place] > 1 || profile->origin.is_estimate ||
                     profile->is_bound.items[function])
                cost->is_exact = false;
            else if (event_has_inclusive(profile, event))
                cost->sides[side] =
                    cost_row(&profile->inclusive, event_count(profile), function)[event];
        }
    }
    return NULL;
}

quern_error *name_costs_make(struct name_costs *costs, const struct comparison *comparison,
                             size_t event, const struct stack_tree *stacks)
{
    const quern_profile *profile = comparison->sides[NEW];
    SCOPED_DENSE_SET(uint32_t) names = {0};
    TRY(array_resize(&costs->place_of, profile->functions.count));
    for (size_t function = 0; function < profile->functions.count; function++) {
        uint32_t name = profile->functions.items[function].name,
                 *place = &costs->place_of.items[function];
        TRY(dense_set_intern(&names, &name, place));
        if (*place == costs->list.count)
            TRY(array_push(
                &costs->list,
                (struct name_cost){name, .is_exact = !stacks->is_estimate || !stacks->dropped}));
    }
    TRY(add_stacks(costs, stacks));
    if (stacks->dropped)
        return NULL;
    TRY(take_exact_costs(costs, comparison, BASE, event));
    return take_exact_costs(costs, comparison, NEW, event);
}

void name_costs_free(struct name_costs *costs)
{
    array_free(&costs->list);
    array_free(&costs->place_of);
}
