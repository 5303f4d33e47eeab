// gprof shares a function's time among its callers by their calls, so inclusive costs and arcs are
// estimates. It gives no time to the calls within a cycle. To draw one, each member is hung under
// the first that reaches it, breadth first from where the cycle is entered.
#include "base/digraph.h"
#include "formats/gprof/gprof.h"
#include "model/graph_builder.h"

struct function_facts {
    uint32_t cycle;
    int64_t reach; ///< Its entry's time, and then also that of the members that hang under it.
    uint32_t reached_by; ///< An arc, or NO_INDEX.
    bool has_entry, has_callees, is_reached;
};

struct builder {
    quern_profile *profile;
    struct gprof_tables *tables;
    struct arena arena;
    uint32_t *flat, *entries, *callers, *callees; ///< The function of each row.
    struct function_facts *facts;
};

static void builder_free(struct builder *builder)
{
    arena_free(&builder->arena);
}

static quern_error *add_functions(struct builder *builder, const gprof_rows *rows, uint32_t **ids)
{
    TRY(arena_new(&builder->arena, ids, rows->count));
    for (size_t i = 0; i < rows->count; i++)
        if (!rows->items[i].is_whole_cycle)
            TRY(graph_add_function(builder->profile, rows->items[i].function, &(*ids)[i]));
    return NULL;
}

static quern_error *add_entries(struct builder *builder)
{
    const struct gprof_tables *tables = builder->tables;
    SCOPED_SET(uint32_t) cycles = {0};
    int64_t *cycle_times;
    uint32_t cycle;
    TRY(arena_new(&builder->arena, &cycle_times, tables->entries.count));
    for (size_t i = 0; i < tables->entries.count; i++) {
        const struct gprof_row *row = &tables->entries.items[i];
        TRY(set_intern(&cycles, &row->cycle, &cycle));
        if (row->is_whole_cycle)
            cycle_times[cycle] = row->self + row->children;
    }
    for (size_t i = 0; i < tables->entries.count; i++) {
        const struct gprof_row *row = &tables->entries.items[i];
        uint32_t function = builder->entries[i];
        if (row->is_whole_cycle)
            continue;
        struct function_facts *facts = &builder->facts[function];
        int64_t time = row->self + row->children;
        facts->cycle = row->cycle;
        facts->has_entry = true;
        TRY(cost_add(&facts->reach, time));
        TRY(graph_add_inclusive(builder->profile, function,
                                MAX(time, cycle_times[set_find(&cycles, &row->cycle)]),
                                row->calls));
        if (!tables->has_flat)
            TRY(graph_add_self(builder->profile, function, row->line, row->self));
    }
    return NULL;
}

static quern_error *add_flat_rows(struct builder *builder)
{
    for (size_t i = 0; i < builder->tables->flat.count; i++) {
        const struct gprof_row *row = &builder->tables->flat.items[i];
        uint32_t function = builder->flat[i];
        if (row->is_whole_cycle)
            continue;
        TRY(graph_add_self(builder->profile, function, row->line, row->self));
        if (!builder->facts[function].has_entry)
            TRY(graph_add_inclusive(builder->profile, function, row->self, row->calls));
    }
    return NULL;
}

static bool is_within_cycle(const struct builder *builder, size_t arc)
{
    uint32_t cycle = builder->facts[builder->callers[arc]].cycle;
    return cycle && cycle == builder->facts[builder->callees[arc]].cycle;
}

static quern_error *reach(struct builder *builder, index_array *queue, uint32_t function,
                          uint32_t arc)
{
    struct function_facts *facts = &builder->facts[function];
    if (facts->is_reached)
        return NULL;
    facts->is_reached = true;
    facts->reached_by = arc;
    return array_push(queue, function);
}

static quern_error *start_at_entrances(struct builder *builder, index_array *queue)
{
    const struct gprof_tables *tables = builder->tables;
    bool *is_entered;
    TRY(arena_new(&builder->arena, &is_entered, builder->profile->functions.count));
    for (size_t arc = 0; arc < tables->arcs.count; arc++)
        is_entered[builder->callees[arc]] |= !is_within_cycle(builder, arc);
    for (size_t i = 0; i < tables->entries.count; i++)
        if (!tables->entries.items[i].is_whole_cycle && is_entered[builder->entries[i]])
            TRY(reach(builder, queue, builder->entries[i], NO_INDEX));
    return NULL;
}

static quern_error *weigh_cycles(struct builder *builder)
{
    SCOPED(array_free) index_array queue = {0};
    struct buckets arcs;
    TRY(buckets_fill(&arcs, &builder->arena, builder->profile->functions.count, builder->callers,
                     builder->tables->arcs.count));
    TRY(start_at_entrances(builder, &queue));
    for (size_t i = 0; i < queue.count; i++)
        for (size_t at = arcs.starts[queue.items[i]]; at < arcs.starts[queue.items[i] + 1]; at++)
            if (is_within_cycle(builder, arcs.members[at]))
                TRY(reach(builder, &queue, builder->callees[arcs.members[at]], arcs.members[at]));
    while (queue.count) {
        const struct function_facts *facts = &builder->facts[queue.items[--queue.count]];
        if (facts->reached_by != NO_INDEX)
            TRY(cost_add(&builder->facts[builder->callers[facts->reached_by]].reach, facts->reach));
    }
    return NULL;
}

static quern_error *add_arcs(struct builder *builder)
{
    const struct gprof_tables *tables = builder->tables;
    TRY(arena_new(&builder->arena, &builder->callers, tables->arcs.count));
    for (size_t i = 0; i < tables->arcs.count; i++)
        builder->callers[i] = builder->entries[tables->arcs.items[i].caller];
    TRY(weigh_cycles(builder));
    for (size_t i = 0; i < tables->arcs.count; i++) {
        const struct gprof_row *row = &tables->arcs.items[i];
        const struct function_facts *callee = &builder->facts[builder->callees[i]];
        struct stated_arc arc = {builder->callers[i], tables->entries.items[row->caller].line,
                                 builder->callees[i], row->calls, row->self + row->children};
        if (row->is_whole_cycle)
            continue;
        if (is_within_cycle(builder, i))
            arc.cost = callee->is_reached && callee->reached_by == i ? callee->reach : 0;
        builder->facts[arc.caller].has_callees |= arc.caller != arc.callee;
        TRY(graph_add_arc(builder->profile, arc));
    }
    return NULL;
}

quern_error *gprof_build(quern_profile *profile, struct gprof_tables *tables)
{
    SCOPED(builder_free) struct builder builder = {profile, tables};
    TRY(graph_begin(profile, "time", "nanoseconds"));
    TRY(add_functions(&builder, &tables->flat, &builder.flat));
    TRY(add_functions(&builder, &tables->entries, &builder.entries));
    TRY(add_functions(&builder, &tables->arcs, &builder.callees));
    TRY(arena_new(&builder.arena, &builder.facts, profile->functions.count));
    TRY(add_entries(&builder));
    TRY(add_flat_rows(&builder));
    TRY(add_arcs(&builder));
    for (size_t function = 0; function < profile->functions.count; function++) {
        bool is_leaf = builder.facts[function].has_entry && !builder.facts[function].has_callees;
        profile->is_bound.items[function] = !is_leaf;
        if (is_leaf)
            profile->inclusive.items[function] = *graph_self(&profile->graph, function);
    }
    profile->origin.counts_calls = true;
    profile->origin.bound = BOUND_ESTIMATE;
    return graph_end(profile, 0);
}
