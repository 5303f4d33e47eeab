#include "analysis/transform/reshape.h"
#include "analysis/views/group_costs.h"
#include "base/digraph.h"
#include "model/builder.h"

static quern_error *find_nested(const quern_profile *profile, struct arena *arena, bool **is_nested)
{
    const struct tree *tree = &profile->stacks.tree;
    SCOPED_ARENA(scratch);
    uint32_t *function_of;
    TRY(arena_new(&scratch, &function_of, tree_size(tree)));
    for (uint32_t stack = 1; stack < tree_size(tree); stack++)
        function_of[stack] = stack_location(profile, stack)->function;
    return tree_find_nested(tree, function_of, profile->functions.count, arena, is_nested);
}

/// Gives every row a parent: one with the same labels and one frame less.
static quern_error *add_parent_rows(quern_profile *profile, index_array *parents)
{
    const struct stacks *stacks = &profile->stacks;
    for (size_t i = 0; i < stacks->rows.count; i++) {
        struct row row = stacks->rows.items[i];
        row.stack = tree_at(&stacks->tree, row.stack).parent;
        uint32_t parent = NO_INDEX;
        if (row.stack != TREE_ROOT)
            TRY(build_sample(profile, &(struct sample){row.stack, row.labels}, &parent));
        TRY(array_push(parents, parent));
    }
    return NULL;
}

static struct position row_position(const quern_profile *profile, size_t row)
{
    const struct location *location =
        stack_location(profile, profile->stacks.rows.items[row].stack);
    struct position position = location_position(profile, location);
    // A tracer's number for a function is no place in the code.
    if (!(profile->origin.columns & COLUMN_ADDRESS) ||
        (profile->mappings.list.count && !location->symbol))
        position.address = 0;
    return position;
}

static quern_error *add_self_costs(quern_profile *profile, const bool *is_nested, uint32_t *node_of)
{
    struct graph *graph = &profile->graph;
    for (size_t i = 0; i < profile->stacks.rows.count; i++) {
        struct row row = profile->stacks.rows.items[i];
        const struct location *location = stack_location(profile, row.stack);
        struct node node = {.function = location->function,
                            .level = 1 + is_nested[row.stack],
                            .labels = row.labels,
                            .file = location_own_file(profile, location)};
        TRY(build_node(profile, node, &node_of[i]));
        struct self_cost self = {row_position(profile, i), row_costs(profile, i)};
        if (costs_are_zero(self.costs, graph->width))
            continue;
        TRY(costs_add(graph_self(graph, node_of[i]), self.costs, graph->width));
        TRY(node_add_self(graph, &graph->records.items[node_of[i]], &self));
    }
    return NULL;
}

/// Turns the rows' costs into inclusive ones, from the leaves up.
static quern_error *add_arcs(quern_profile *profile, const uint32_t *parents,
                             const uint32_t *node_of)
{
    struct graph *graph = &profile->graph;
    const struct stacks *stacks = &profile->stacks;
    SCOPED_ARENA(scratch);
    uint32_t *stack_of;
    TRY(arena_new(&scratch, &stack_of, stacks->rows.count));
    for (size_t row = 0; row < stacks->rows.count; row++)
        stack_of[row] = stacks->rows.items[row].stack;
    struct buckets by_stack;
    TRY(buckets_fill(&by_stack, &scratch, tree_size(&stacks->tree), stack_of, stacks->rows.count));
    for (size_t i = stacks->rows.count; i--;) {
        uint32_t row = by_stack.members[i], parent = parents[row];
        if (parent == NO_INDEX)
            continue;
        struct arc arc = {
            .callee = node_of[row],
            .site = row_position(profile, parent),
            .target.file = profile->nodes.items[node_of[row]].file,
            .calls = stacks->calls.items[row],
            .costs = row_costs(profile, row),
        };
        TRY(node_add_arc(graph, &graph->records.items[node_of[parent]], &arc));
        TRY(costs_add(row_costs(profile, parent), arc.costs, graph->width));
    }
    return NULL;
}

quern_error *profile_to_graph(quern_profile *profile)
{
    if (profile->shape != SHAPE_STACKS)
        return NULL;
    SCOPED_ARENA(scratch);
    SCOPED(array_free) index_array parents = {0};
    struct group_costs sums;
    bool *is_nested;
    uint32_t *node_of;
    TRY(profile_own_costs(profile));
    TRY(function_costs(profile, &scratch, &sums));
    TRY(find_nested(profile, &scratch, &is_nested));
    TRY(add_parent_rows(profile, &parents));
    TRY(arena_new(&scratch, &node_of, parents.count));
    TRY(add_self_costs(profile, is_nested, node_of));
    TRY(add_arcs(profile, parents.items, node_of));
    stacks_free(&profile->stacks);
    profile->shape = SHAPE_GRAPH;
    TRY(graph_compact(&profile->graph));
    profile->origin.has_full_chains = graph_has_full_chains(profile);
    return profile_store_inclusive(profile, &sums);
}
