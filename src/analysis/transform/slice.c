#include "analysis/transform/slice.h"

#include "model/builder.h"
#include "model/inclusive.h"

static quern_error *take_stacks(quern_profile *part, const quern_profile *whole,
                                const bool *keeps_labels)
{
    const struct stacks *all = &whole->stacks;
    SCOPED_ARENA(scratch);
    uint32_t *new_id; // At first only whether the stack is used.
    TRY(arena_new(&scratch, &new_id, tree_size(&all->tree)));
    for (size_t row = 0; row < all->rows.count; row++)
        new_id[all->rows.items[row].stack] |=
            !keeps_labels || keeps_labels[all->rows.items[row].labels];
    for (uint32_t stack = (uint32_t)tree_size(&all->tree); --stack;)
        new_id[tree_at(&all->tree, stack).parent] |= new_id[stack];
    new_id[TREE_ROOT] = TREE_ROOT;
    for (uint32_t stack = 1; stack < tree_size(&all->tree); stack++) {
        struct tree_node branch = tree_at(&all->tree, stack);
        if (!new_id[stack])
            continue;
        branch.parent = new_id[branch.parent];
        TRY(array_push(&part->stacks.tree.branches, branch));
        new_id[stack] = (uint32_t)part->stacks.tree.branches.count;
    }
    for (size_t i = 0; i < all->locations.count; i++)
        TRY(array_push(&part->stacks.locations, all->locations.items[i]));
    for (size_t i = 0; i < all->rows.count; i++) {
        struct row row = all->rows.items[i];
        if (!keeps_labels || keeps_labels[row.labels])
            TRY(build_costs(part, (struct row){new_id[row.stack], 0}, row_costs(whole, i),
                            all->calls.items[i]));
    }
    return profile_sum_totals(part);
}

static quern_error *take_graph(quern_profile *part, const quern_profile *whole,
                               const bool *keeps_labels)
{
    SCOPED_ARENA(scratch);
    SCOPED(graph_free) struct graph copy = {whole->graph.detail, whole->graph.width};
    uint32_t *node_map;
    TRY(arena_new_indexes(&scratch, &node_map, whole->nodes.count));
    for (uint32_t node = 0; node < whole->nodes.count; node++) {
        if (keeps_labels && !keeps_labels[whole->nodes.items[node].labels])
            continue;
        TRY(build_node(part, whole->nodes.items[node], &node_map[node]));
        TRY(graph_reach_node(&copy, node));
        TRY(costs_add(graph_self(&copy, node), graph_self(&whole->graph, node), copy.width));
        TRY(node_records_add(&copy, &copy.records.items[node], &whole->graph.records.items[node]));
    }
    return profile_take_graph(part, &copy, node_map);
}

quern_error *slice_make(struct slice *slice, const quern_profile *whole, const bool *keeps_labels)
{
    slice->profile = (quern_profile){
        .shape = whole->shape,
        .strings = whole->strings,
        .label_sets = whole->label_sets,
        .events = whole->events,
        .default_event = whole->default_event,
        .functions = whole->functions,
        .graph = {whole->graph.detail, whole->graph.width},
        .chains = whole->chains,
        .origin = whole->origin,
    };
    return (whole->shape == SHAPE_GRAPH ? take_graph : take_stacks)(&slice->profile, whole,
                                                                    keeps_labels);
}

void slice_free(struct slice *slice)
{
    quern_profile *part = &slice->profile;
    part->chains = (struct pool){0};
    profile_clear_graph(part);
    stacks_free(&part->stacks);
    array_free(&part->totals);
}
