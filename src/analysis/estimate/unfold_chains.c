#include "analysis/estimate/unfold.h"

struct chain_walk {
    const quern_profile *profile;
    size_t event, visited;
    bool *is_reached;
    branch_list *branches;
};

static quern_error *reach(struct chain_walk *walk, uint32_t node, uint32_t parent)
{
    if (walk->is_reached[node])
        return NULL;
    walk->is_reached[node] = true;
    return array_push(
        walk->branches,
        (struct branch){parent, node, graph_self(&walk->profile->graph, node)[walk->event]});
}

static quern_error *visit_reached(struct chain_walk *walk)
{
    const quern_profile *profile = walk->profile;
    for (; walk->visited < walk->branches->count; walk->visited++) {
        struct branch branch = walk->branches->items[walk->visited];
        const struct node_records *records = &profile->graph.records.items[branch.node];
        for (size_t i = 0; i < records->arcs.count; i++) {
            uint32_t callee = node_callee(&profile->graph, records, i);
            struct node outer = profile->nodes.items[branch.node],
                        inner = profile->nodes.items[callee];
            bool is_same_frame = outer.function == inner.function && outer.chain == inner.chain;
            TRY(reach(walk, callee, is_same_frame ? branch.parent : (uint32_t)walk->visited));
        }
    }
    return NULL;
}

quern_error *unfold_chains(const quern_profile *profile, size_t event, branch_list *branches)
{
    SCOPED_ARENA(scratch);
    struct chain_walk walk = {profile, event, .branches = branches};
    TRY(arena_new(&scratch, &walk.is_reached, profile->nodes.count));
    // The second pass is for nodes whose caller was lost with the damaged end of a file.
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t node = 0; node < profile->nodes.count; node++) {
            if (pass || !profile->nodes.items[node].chain)
                TRY(reach(&walk, node, NO_INDEX));
            TRY(visit_reached(&walk));
        }
    }
    return NULL;
}
