#include "analysis/views/stack_tree.h"

#include "analysis/estimate/unfold.h"
#include "analysis/views/shared_estimate.h"
#include "base/number.h"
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
    TRY(array_resize(&tree->nodes, tree_size(&stacks->tree)));
    for (uint32_t stack = 1; stack < tree->nodes.count; stack++) {
        const struct location *location = stack_location(profile, stack);
        tree->nodes.items[stack] = (struct stack_node){tree_at(&stacks->tree, stack).parent,
                                                       location->function, (uint8_t)location->type};
        tree->has_types |= location->type != FRAME_PLAIN && location->type != FRAME_LEADING;
    }
    for (size_t i = 0; i < stacks->rows.count; i++) {
        struct row row = stacks->rows.items[i];

        struct stack_node *node = &tree->nodes.items[row.stack];
        TRY(cost_add(&node->self.cost, row_costs(profile, i)[event]));
        TRY(cost_add(&node->calls, stacks->calls.items[i]));
    }
    return NULL;
}

static quern_error *unfold_graph(struct stack_tree *tree, const quern_profile *profile,
                                 size_t event)
{
    SCOPED(array_free) branch_list branches = {0};
    tree->is_estimate = !profile->origin.has_full_chains;
    TRY((tree->is_estimate ? unfold_estimate : unfold_chains)(profile, event, &branches));
    TRY(array_reserve(&tree->nodes, branches.count + 1));
    tree->nodes.items[tree->nodes.count++] = (struct stack_node){0};
    for (size_t i = 0; i < branches.count; i++) {
        struct branch branch = branches.items[i];
        struct node node = profile->nodes.items[branch.node];
        tree->nodes.items[tree->nodes.count++] = (struct stack_node){
            branch.parent + 1, node.function, node.is_inlined ? FRAME_INLINED : FRAME_PLAIN,
            .self.cost = branch.self};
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
            struct weights *self = &tree->nodes.items[joined[i]].self;
            TRY(cost_add(side == NEW ? &self->cost : &self->base, node.self.cost));
        }
    }
    return profile_has_exact_stacks(comparison->sides[BASE]) ||
                   profile_has_exact_stacks(comparison->sides[NEW])
               ? NULL
               : share_estimate(tree, comparison, event);
}

quern_error *stack_tree_make(struct stack_tree *tree, const struct comparison *comparison,
                             const struct stack_selection *selection)
{
    const quern_profile *profile = comparison->sides[NEW];
    TRY(comparison->sides[BASE] ? stack_tree_join(tree, comparison, selection->event)
                                : read_side(tree, profile, selection->event));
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
        struct weights *self = &node->self;
        if (selection->drops_negative && (self->cost < 0 || self->base < 0)) {
            *self = (struct weights){MAX(self->cost, 0), MAX(self->base, 0)};
            tree->dropped++;
        }
        self->width = (int64_t)MIN(MAX(magnitude(self->cost), magnitude(self->base)), INT64_MAX);
    }
    return NULL;
}

void stack_tree_free(struct stack_tree *tree)
{
    array_free(&tree->nodes);
}
