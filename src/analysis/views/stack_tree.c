#include "analysis/views/stack_tree.h"

#include "analysis/estimate/unfold.h"
#include "analysis/views/shared_estimate.h"
#include "model/threads.h"

/// As async-profiler's converter guesses.
static enum frame_type guess_type(struct span name)
{
    if (is_leading_name(name))
        return FRAME_LEADING;
    if (span_search(name, SPAN("::")) || span_starts_with(name, SPAN("-[")) ||
        span_starts_with(name, SPAN("+[")))
        return FRAME_CPP;
    const char *slash = span_find(name, '/');
    bool is_java = (slash && slash > name.data && name.data[0] != '[') ||
                   (span_find(name, '.') && name.data[0] >= 'A' && name.data[0] <= 'Z');
    return is_java ? FRAME_JIT : FRAME_NATIVE;
}

static quern_error *copy_stacks(struct stack_tree *tree, const quern_profile *profile, size_t event)
{
    const struct stacks *stacks = &profile->stacks;
    size_t count = tree_size(&stacks->tree);
    TRY(array_resize(&tree->nodes, count));
    TRY(array_resize(&tree->selves[NEW], count));
    for (uint32_t stack = 1; stack < count; stack++) {
        const struct location *location = stack_location(profile, stack);
        tree->nodes.items[stack] = (struct stack_node){tree_at(&stacks->tree, stack).parent,
                                                       location->function, (uint8_t)location->type};
        tree->has_types |= location->type != FRAME_PLAIN && location->type != FRAME_LEADING;
    }
    for (size_t i = 0; i < stacks->rows.count; i++)
        TRY(cost_add(&tree->selves[NEW].items[stacks->rows.items[i].stack],
                     row_costs(profile, i)[event]));
    if (costs_are_zero(stacks->calls.items, stacks->rows.count))
        return NULL;
    TRY(array_resize(&tree->calls, count));
    for (size_t i = 0; i < stacks->rows.count; i++)
        TRY(cost_add(&tree->calls.items[stacks->rows.items[i].stack], stacks->calls.items[i]));
    return NULL;
}

static quern_error *unfold_graph(struct stack_tree *tree, const quern_profile *profile,
                                 size_t event)
{
    SCOPED(array_free) branch_list branches = {0};
    tree->is_estimate = !profile->origin.has_full_chains;
    TRY((tree->is_estimate ? unfold_estimate : unfold_chains)(profile, event, &branches));
    TRY(array_resize(&tree->nodes, branches.count + 1));
    TRY(array_resize(&tree->selves[NEW], branches.count + 1));
    for (size_t i = 0; i < branches.count; i++) {
        struct branch branch = branches.items[i];
        struct node node = profile->nodes.items[branch.node];
        tree->nodes.items[i + 1] = (struct stack_node){
            branch.parent + 1, node.function, node.is_inlined ? FRAME_INLINED : FRAME_PLAIN};
        tree->selves[NEW].items[i + 1] = branch.self;
        tree->has_types |= node.is_inlined;
    }
    return NULL;
}

static quern_error *read_side(struct stack_tree *tree, const quern_profile *profile, size_t event)
{
    tree->is_estimate = profile->origin.is_estimate;
    return (profile->shape == SHAPE_GRAPH ? unfold_graph : copy_stacks)(tree, profile, event);
}

/// What makes two frames under one parent the same on both sides.
struct frame {
    uint32_t parent, function, type;
};

quern_error *stack_tree_join(struct stack_tree *tree, const struct comparison *comparison,
                             size_t event)
{
    SCOPED_SET(struct frame) frames = {0};
    TRY(array_resize(&tree->nodes, 1));
    for (int side = NEW; side >= BASE; side--) {
        SCOPED(stack_tree_free) struct stack_tree part = {0};
        SCOPED_ARENA(scratch);
        uint32_t *joined;
        TRY(read_side(&part, comparison->sides[side], event));
        TRY(arena_new(&scratch, &joined, part.nodes.count));
        tree->is_estimate |= part.is_estimate;
        tree->has_types |= part.has_types;
        for (size_t i = 1; i < part.nodes.count; i++) {
            struct stack_node node = part.nodes.items[i];
            struct frame frame = {
                joined[node.parent],
                comparison_function(comparison, (enum side_id)side, node.function), node.type};
            TRY(set_intern(&frames, &frame, &joined[i]));
            if (++joined[i] == tree->nodes.count)
                TRY(array_push(&tree->nodes,
                               (struct stack_node){frame.parent, frame.function, node.type}));
        }
        TRY(array_resize(&tree->selves[NEW], tree->nodes.count));
        TRY(array_resize(&tree->selves[BASE], tree->nodes.count));
        for (size_t i = 1; i < part.nodes.count; i++)
            TRY(cost_add(&tree->selves[side].items[joined[i]], part.selves[NEW].items[i]));
    }
    return profile_has_exact_stacks(comparison->sides[BASE]) ||
                   profile_has_exact_stacks(comparison->sides[NEW])
               ? NULL
               : share_estimate(tree, comparison, event);
}

static quern_error *guess_types(struct stack_tree *tree, const quern_profile *profile)
{
    SCOPED_ARENA(scratch);
    uint8_t *guesses;
    TRY(arena_new(&scratch, &guesses, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++)
        guesses[function] = (uint8_t)guess_type(function_name(profile, function));
    for (struct stack_node *node = tree->nodes.items + 1;
         node < tree->nodes.items + tree->nodes.count; node++) {
        if (node->type == FRAME_PLAIN)
            node->type = guesses[node->function];
        if (node->type == FRAME_LEADING && node->parent &&
            tree->nodes.items[node->parent].type != FRAME_LEADING)
            node->type = FRAME_NATIVE;
    }
    return NULL;
}

static bool widths_are_costs(const struct stack_tree *tree)
{
    int64_t signs = 0;
    for (size_t node = 0; node < tree->nodes.count; node++)
        signs |= tree->selves[NEW].items[node];
    return signs >= 0 && !tree->selves[BASE].count;
}

static void drop_negatives(struct stack_tree *tree)
{
    for (size_t node = 1; node < tree->nodes.count; node++) {
        struct weights self = stack_self(tree, node);
        if (self.cost < 0)
            tree->selves[NEW].items[node] = 0;
        if (self.base < 0)
            tree->selves[BASE].items[node] = 0;
        tree->dropped += self.cost < 0 || self.base < 0;
    }
}

quern_error *stack_tree_read(struct stack_tree *tree, const struct comparison *comparison,
                             const struct stack_selection *selection)
{
    const quern_profile *profile = comparison->sides[NEW];
    TRY(comparison->sides[BASE] ? stack_tree_join(tree, comparison, selection->event)
                                : read_side(tree, profile, selection->event));
    if (selection->drops_negative && !widths_are_costs(tree))
        drop_negatives(tree);
    return guess_types(tree, profile);
}

/// Turns the self values of a column into totals.
static quern_error *add_up(const struct stack_tree *tree, cost_array *column)
{
    for (size_t node = column->count; node-- > 1;)
        TRY(cost_add(&column->items[tree->nodes.items[node].parent], column->items[node]));
    return NULL;
}

quern_error *stack_tree_make(struct stack_tree *tree, const struct comparison *comparison,
                             const struct stack_selection *selection)
{
    TRY(stack_tree_read(tree, comparison, selection));
    for (enum side_id side = BASE; side <= NEW; side++) {
        TRY(array_append(&tree->totals[side], &tree->selves[side]));
        TRY(add_up(tree, &tree->totals[side]));
    }
    if (widths_are_costs(tree))
        return NULL;
    TRY(array_resize(&tree->total_widths, tree->nodes.count));
    for (size_t node = 1; node < tree->nodes.count; node++)
        tree->total_widths.items[node] = stack_self(tree, node).width;
    return add_up(tree, &tree->total_widths);
}

void stack_tree_free(struct stack_tree *tree)
{
    array_free(&tree->nodes);
    for (enum side_id side = BASE; side <= NEW; side++) {
        array_free(&tree->selves[side]);
        array_free(&tree->totals[side]);
    }
    array_free(&tree->total_widths);
    array_free(&tree->calls);
}
