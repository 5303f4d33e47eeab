#include "model/graph_builder.h"

#include "model/events.h"
#include "model/inclusive.h"

quern_error *graph_begin(quern_profile *profile, const char *event, const char *unit)
{
    uint32_t column;
    profile->shape = SHAPE_GRAPH;
    return event_intern(profile, span_of(event), unit, &column);
}

quern_error *graph_add_function(quern_profile *profile, struct function function, uint32_t *id)
{
    uint32_t node;
    TRY(build_function(profile, function, id));
    if (*id < profile->nodes.count)
        return NULL;
    TRY(build_node(profile, (struct node){*id, .level = 1, .file = function.file}, &node));
    return profile_size_inclusive(profile);
}

static struct position position_of(quern_profile *profile, uint32_t function, uint32_t line)
{
    if (line)
        profile->origin.columns |= COLUMN_LINE;
    return (struct position){.file = profile->functions.items[function].file, .line = line};
}

quern_error *graph_add_self(quern_profile *profile, uint32_t function, uint32_t line, int64_t cost)
{
    struct graph *graph = &profile->graph;
    struct self_cost self = {position_of(profile, function, line), &cost};
    TRY(cost_add(graph_self(graph, function), cost));
    return cost ? node_add_self(graph, &graph->records.items[function], &self) : NULL;
}

quern_error *graph_add_arc(quern_profile *profile, struct stated_arc arc)
{
    struct graph *graph = &profile->graph;
    return node_add_arc(graph, &graph->records.items[arc.caller],
                        &(struct arc){arc.callee, position_of(profile, arc.caller, arc.line),
                                      position_of(profile, arc.callee, 0), arc.calls, &arc.cost});
}

quern_error *graph_add_inclusive(quern_profile *profile, uint32_t function, int64_t cost,
                                 int64_t calls)
{
    TRY(cost_add(&profile->inclusive.items[function], cost));
    return cost_add(&profile->calls.items[function], calls);
}

quern_error *graph_end(quern_profile *profile, int64_t tolerance)
{
    TRY(graph_compact(&profile->graph));
    TRY(profile_sum_totals(profile));
    profile->origin.has_full_chains = graph_has_full_chains(profile);
    for (size_t function = 0; function < profile->functions.count; function++) {
        int64_t stated = profile->inclusive.items[function],
                held = MIN(MAX(stated, *graph_self(&profile->graph, function)),
                           profile->totals.items[0]);
        profile->inclusive.items[function] = held;
        profile->is_bound.items[function] |= difference(held, stated) > (uint64_t)tolerance;
        // The self cost is no upper bound.
        if (held - stated > tolerance)
            profile->origin.bound = BOUND_ESTIMATE;
    }
    return NULL;
}
