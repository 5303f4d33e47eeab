#include "analysis/compare/sides.h"
#include "analysis/estimate/unfold.h"
#include "analysis/transform/reshape.h"
#include "analysis/views/stack_tree.h"
#include "model/builder.h"

/// `own_ids` turns the new side's functions into this side's.
static quern_error *take_stacks(quern_profile *profile, enum side_id side,
                                const struct stack_tree *tree, const uint32_t *own_ids)
{
    SCOPED_ARENA(scratch);
    const struct stack_node *nodes = tree->nodes.items;
    uint32_t *stacks;
    bool *is_used;
    TRY(arena_new(&scratch, &stacks, tree->nodes.count));
    TRY(arena_new(&scratch, &is_used, tree->nodes.count));
    for (size_t node = tree->nodes.count; --node;) {
        is_used[node] |= tree->selves[side].items[node] != 0;
        is_used[nodes[node].parent] |= is_used[node];
    }
    profile_clear_graph(profile);
    stacks_free(&profile->stacks);
    profile->shape = SHAPE_STACKS;
    profile->origin.is_estimate = true;
    profile->origin.counts_calls = false;
    for (size_t node = 1; node < tree->nodes.count; node++) {
        const int64_t *cost = &tree->selves[side].items[node];
        if (!is_used[node])
            continue;
        enum frame_type type = nodes[node].type;
        struct location location = {.function = own_ids ? own_ids[nodes[node].function]
                                                        : nodes[node].function,
                                    .type = type};
        stacks[node] = stacks[nodes[node].parent];
        TRY(build_frame(profile, location, &stacks[node]));
        if (*cost)
            TRY(build_sample(profile, &(struct sample){stacks[node], .costs = cost}, NULL));
    }
    return NULL;
}

quern_error *sides_to_stacks(const struct comparison *comparison, quern_profile *base,
                             quern_profile *now)
{
    if (profile_has_exact_stacks(base) || profile_has_exact_stacks(now)) {
        TRY(profile_to_stacks(base));
        return profile_to_stacks(now);
    }
    SCOPED(stack_tree_free) struct stack_tree tree = {0};
    SCOPED_ARENA(scratch);
    uint32_t *base_ids;
    TRY(stack_tree_join(&tree, comparison, 0));
    TRY(arena_new(&scratch, &base_ids, now->functions.count));
    for (uint32_t function = 0; function < base->functions.count; function++)
        if (function_is_present(base, function))
            base_ids[comparison_function(comparison, BASE, function)] = function;
    if (now->shape == SHAPE_GRAPH)
        TRY(warn_of_estimate(&now->warnings, now));
    TRY(take_stacks(base, BASE, &tree, base_ids));
    return take_stacks(now, NEW, &tree, NULL);
}
