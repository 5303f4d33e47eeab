#include "analysis/figures.h"

static quern_error *stored_figures(const quern_profile *profile, struct arena *arena,
                                   struct figures *figures)
{
    size_t width = profile_width(profile), count = profile->functions.count;
    TRY(figures_new(figures, arena, count, width));
    for (size_t node = 0; node < profile->nodes.count; node++)
        TRY(costs_add(figures->self + profile->nodes.items[node].function * width,
                      graph_self(&profile->graph, node), width));
    if (count) {
        memcpy(figures->inclusive, profile->inclusive.items, count * width * sizeof(int64_t));
        memcpy(figures->tallies, profile->tallies.items, count * sizeof(struct tally));
    }
    return NULL;
}

quern_error *function_figures(const quern_profile *profile, struct arena *arena,
                              struct figures *figures)
{
    if (profile->shape != SHAPE_STACKS)
        return stored_figures(profile, arena, figures);
    uint32_t *itself;
    TRY(arena_new(arena, &itself, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++)
        itself[function] = function;
    return stack_group_figures(profile, itself, profile->functions.count, arena, figures);
}

quern_error *stack_group_figures(const quern_profile *profile, const uint32_t *group_of_function,
                                 size_t group_count, struct arena *arena, struct figures *figures)
{
    const struct stacks *stacks = &profile->stacks;
    size_t width = profile_width(profile);
    SCOPED_ARENA(scratch);
    int64_t *below; // By stack: the cost of all that start with it.
    uint32_t *active;
    TRY(figures_new(figures, arena, group_count, width));
    TRY(arena_new(&scratch, &below, tree_size(&stacks->tree) * width));
    TRY(arena_new(&scratch, &active, group_count));
    for (size_t row = 0; row < stacks->rows.count; row++) {
        uint32_t stack = stacks->rows.items[row].stack;
        size_t group = group_of_function[stack_location(profile, stack)->function];
        TRY(costs_add(below + stack * width, row_costs(profile, row), width));
        TRY(costs_add(figures->self + group * width, row_costs(profile, row), width));
        TRY(cost_add(&figures->tallies[group].calls, stacks->calls.items[row]));
    }
    struct tree_walk walk;
    TRY(tree_walk_start(&walk, &stacks->tree, &scratch));
    while (tree_walk_next(&walk)) {
        size_t group = group_of_function[stack_location(profile, walk.node)->function];
        if (walk.is_entering) {
            active[group]++;
            continue;
        }
        const int64_t *costs = below + walk.node * width;
        TRY(costs_add(below + tree_at(&stacks->tree, walk.node).parent * width, costs, width));
        if (!--active[group])
            TRY(costs_add(figures->inclusive + group * width, costs, width));
    }
    return NULL;
}
