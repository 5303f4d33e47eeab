#include "model/copy.h"

#define COPY_ARRAY(member) \
    for (size_t i = 0; i < from->member.count; i++) \
    TRY(array_push(&into->member, from->member.items[i]))

#define COPY_SET(member) \
    for (uint32_t i = 0, id; i < from->member.count; i++) \
    TRY(set_intern(&into->member, &from->member.items[i], &id))

static quern_error *copy_pool(struct pool *into, const struct pool *from)
{
    for (uint32_t i = 1, id; i < pool_count(from); i++)
        TRY(pool_intern(into, pool_get(from, i), &id));
    return NULL;
}

static quern_error *copy_graph(quern_profile *into, const quern_profile *from)
{
    into->graph = (struct graph){.detail = from->graph.detail, .width = from->graph.width};
    COPY_SET(nodes);
    COPY_ARRAY(calls);
    COPY_ARRAY(is_bound);
    COPY_ARRAY(inclusive);
    COPY_ARRAY(graph.self);
    TRY(array_resize(&into->graph.records, graph_node_count(&from->graph)));
    for (size_t node = 0; node < graph_node_count(&from->graph); node++)
        TRY(node_records_add(&into->graph, &into->graph.records.items[node],
                             &from->graph.records.items[node]));
    return copy_pool(&into->chains, &from->chains);
}

static quern_error *copy_stacks(quern_profile *into, const quern_profile *from)
{
    COPY_SET(stacks.locations);
    COPY_SET(stacks.tree.branches);
    COPY_SET(stacks.rows);
    COPY_ARRAY(stacks.costs);
    COPY_ARRAY(stacks.calls);
    return NULL;
}

quern_error *profile_copy(quern_profile *into, const quern_profile *from)
{
    into->shape = from->shape;
    into->default_event = from->default_event;
    into->origin = from->origin;
    into->origin.descriptions = (index_array){0};
    COPY_ARRAY(origin.descriptions);
    COPY_ARRAY(events);
    COPY_ARRAY(formulas);
    COPY_ARRAY(totals);
    COPY_ARRAY(unfiltered_totals);
    COPY_SET(functions);
    TRY(copy_pool(&into->strings, &from->strings));
    TRY(copy_pool(&into->label_sets, &from->label_sets));
    TRY(copy_graph(into, from));
    return copy_stacks(into, from);
}
