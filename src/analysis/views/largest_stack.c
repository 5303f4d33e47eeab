#include "analysis/views/largest_stack.h"

quern_error *largest_stack_find(struct largest_stack *largest, const quern_profile *profile,
                                size_t event)
{
    const struct stacks *stacks = &profile->stacks;
    SCOPED(array_free) cost_array costs = {0};
    uint32_t best = TREE_ROOT;
    TRY(array_resize(&costs, tree_size(&stacks->tree)));
    for (size_t row = 0; row < stacks->rows.count; row++)
        TRY(cost_add(&costs.items[stacks->rows.items[row].stack], row_costs(profile, row)[event]));
    for (uint32_t stack = 1; stack < costs.count; stack++)
        best = costs.items[stack] > costs.items[best] ? stack : best;
    largest->cost = costs.items[best];
    for (; best != TREE_ROOT; best = tree_at(&stacks->tree, best).parent)
        TRY(array_push(&largest->functions, stack_location(profile, best)->function));
    return NULL;
}
