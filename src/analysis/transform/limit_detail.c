#include "analysis/transform/reshape.h"
#include "model/builder.h"
#include "model/remap.h"

static quern_error *limit_stacks(quern_profile *profile)
{
    enum detail detail = profile->graph.detail;
    bool has_more = false;
    for (size_t i = 0; i < profile->stacks.locations.count; i++) {
        const struct location *location = &profile->stacks.locations.items[i];
        has_more |= location->symbol ? detail < DETAIL_LINES
                                     : location->address || (detail < DETAIL_LINES &&
                                                             (location->file || location->line));
    }
    if (!has_more)
        return NULL;
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    SCOPED_ARENA(scratch);
    uint32_t *locations;
    TRY(arena_new(&scratch, &locations, old.locations.count));
    for (size_t i = 0; i < old.locations.count; i++)
        TRY(build_location(profile, old.locations.items[i], &locations[i]));
    return stacks_remap(profile, &old, &(struct remap){.locations = locations});
}

static quern_error *limit_graph(struct graph *graph, enum detail detail)
{
    SCOPED(graph_free) struct graph old = *graph;
    *graph = (struct graph){detail, old.width};
    TRY(array_append(&graph->self, &old.self));
    TRY(array_resize(&graph->records, graph_node_count(&old)));
    for (size_t node = 0; node < graph_node_count(&old); node++) {
        struct node_records *from = &old.records.items[node], *into = &graph->records.items[node];
        for (size_t i = 0; i < from->self.count; i++) {
            struct record_room room;
            struct self_cost self = node_self(&old, from, i, &room);
            TRY(node_add_self(graph, into, &self));
        }
        for (size_t i = 0; i < from->arcs.count; i++) {
            struct arc arc = node_arc(&old, from, i);
            TRY(node_add_arc(graph, into, &arc));
        }
        node_records_free(from);
    }
    return graph_compact(graph);
}

quern_error *profile_limit_detail(quern_profile *profile, enum detail detail)
{
    if (profile->graph.detail <= detail)
        return NULL;
    if (profile->shape == SHAPE_GRAPH) {
        TRY(profile_own_costs(profile));
        return limit_graph(&profile->graph, detail);
    }
    profile->graph.detail = detail;
    return limit_stacks(profile);
}
