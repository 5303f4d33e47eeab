#include "analysis/views/group_costs.h"

static quern_error *stored_costs(const quern_profile *profile, struct arena *arena,
                                 struct group_costs *sums)
{
    size_t width = event_count(profile), count = profile->functions.count;
    TRY(group_costs_new(sums, arena, count, width));
    for (size_t node = 0; node < profile->nodes.count; node++)
        TRY(costs_add(sums->self + profile->nodes.items[node].function * width,
                      graph_self(&profile->graph, node), width));
    // Functions that only a comparison's base has come last, and have nothing stored.
    size_t stored = profile->calls.count;
    if (stored) {
        memcpy(sums->inclusive, profile->inclusive.items, stored * width * sizeof(int64_t));
        memcpy(sums->calls, profile->calls.items, stored * sizeof *sums->calls);
        memcpy(sums->is_bound, profile->is_bound.items, stored * sizeof *sums->is_bound);
    }
    return NULL;
}

quern_error *function_costs(const quern_profile *profile, struct arena *arena,
                            struct group_costs *sums)
{
    if (profile->shape != SHAPE_STACKS)
        return stored_costs(profile, arena, sums);
    uint32_t *functions;
    TRY(arena_new(arena, &functions, profile->stacks.locations.count));
    for (size_t i = 0; i < profile->stacks.locations.count; i++)
        functions[i] = profile->stacks.locations.items[i].function;
    return stack_group_costs(profile, functions, profile->functions.count, arena, sums);
}

quern_error *stack_totals(const quern_profile *profile, struct arena *arena, int64_t **totals)
{
    const struct stacks *stacks = &profile->stacks;
    size_t width = event_count(profile);
    TRY(arena_new(arena, totals, tree_size(&stacks->tree) * width));
    for (size_t row = 0; row < stacks->rows.count; row++)
        TRY(costs_add(*totals + stacks->rows.items[row].stack * width, row_costs(profile, row),
                      width));
    for (uint32_t stack = (uint32_t)tree_size(&stacks->tree); --stack;)
        TRY(costs_add(*totals + tree_at(&stacks->tree, stack).parent * width,
                      *totals + stack * width, width));
    return NULL;
}

/// One event at a time, since the totals of all would take more memory than the profile.
static quern_error *add_event(const quern_profile *profile, const uint32_t *group_of,
                              const bool *is_nested, size_t event, int64_t *totals,
                              struct group_costs *sums)
{
    const struct stacks *stacks = &profile->stacks;
    size_t width = event_count(profile);
    for (size_t row = 0; row < stacks->rows.count; row++) {
        uint32_t stack = stacks->rows.items[row].stack;
        int64_t cost = stacks->costs.items[row * width + event];
        TRY(cost_add(&totals[stack], cost));
        TRY(cost_add(&sums->self[group_of[stack] * width + event], cost));
        if (!event)
            TRY(cost_add(&sums->calls[group_of[stack]], stacks->calls.items[row]));
    }
    for (uint32_t stack = (uint32_t)tree_size(&stacks->tree); --stack; totals[stack] = 0) {
        if (!totals[stack])
            continue;
        TRY(cost_add(&totals[tree_at(&stacks->tree, stack).parent], totals[stack]));
        TRY(cost_add(&sums->inclusive[group_of[stack] * width + event],
                     totals[stack] * !is_nested[stack]));
    }
    totals[TREE_ROOT] = 0;
    return NULL;
}

quern_error *stack_group_costs(const quern_profile *profile, const uint32_t *group_of_location,
                               size_t group_count, struct arena *arena, struct group_costs *sums)
{
    const struct stacks *stacks = &profile->stacks;
    size_t width = event_count(profile), size = tree_size(&stacks->tree);
    SCOPED_ARENA(scratch);
    uint32_t *group_of;
    int64_t *totals;
    bool *is_nested;
    TRY(group_costs_new(sums, arena, group_count, width));
    TRY(arena_new(&scratch, &group_of, size));
    for (uint32_t stack = 1; stack < size; stack++)
        group_of[stack] = group_of_location[tree_at(&stacks->tree, stack).key];
    TRY(tree_find_nested(&stacks->tree, group_of, group_count, &scratch, &is_nested));
    TRY(arena_new(&scratch, &totals, size));
    for (size_t event = 0; event < width; event++)
        TRY(add_event(profile, group_of, is_nested, event, totals, sums));
    for (size_t group = 0; group < group_count; group++)
        sums->is_bound[group] = profile->origin.bound != BOUND_UPPER;
    return NULL;
}
