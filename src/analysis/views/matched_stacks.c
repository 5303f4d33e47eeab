#include "analysis/views/matched_stacks.h"

quern_error *matched_stacks_cost(const struct stack_tree *stacks, const bool *is_match,
                                 struct weights *sum)
{
    SCOPED_ARENA(scratch);
    bool *holds_match;
    TRY(arena_new(&scratch, &holds_match, stacks->nodes.count));
    *sum = (struct weights){0};
    for (size_t i = 1; i < stacks->nodes.count; i++) {
        const struct stack_node *node = &stacks->nodes.items[i];
        holds_match[i] = holds_match[node->parent] || is_match[node->function];
        if (holds_match[i])
            TRY(weights_add(sum, stack_self(stacks, i)));
    }
    return NULL;
}
