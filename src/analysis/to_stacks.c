#include "analysis/reshape.h"
#include "model/builder.h"

struct chain_walk {
    quern_profile *profile;
    uint32_t *caller_stack; ///< By node: the stack it runs on top of, or NO_INDEX until reached.
    uint32_t *queue;
    size_t queued, visited;
};

static struct location node_location(const quern_profile *profile, uint32_t id)
{
    struct node node = profile->nodes.items[id];
    return (struct location){.function = node.function, .file = node.file};
}

static bool is_same_frame(const quern_profile *profile, uint32_t caller, uint32_t callee)
{
    struct node outer = profile->nodes.items[caller], inner = profile->nodes.items[callee];
    return outer.function == inner.function && outer.chain == inner.chain;
}

static void reach(struct chain_walk *walk, uint32_t node, uint32_t caller_stack)
{
    if (walk->caller_stack[node] != NO_INDEX)
        return;
    walk->caller_stack[node] = caller_stack;
    walk->queue[walk->queued++] = node;
}

static quern_error *visit_reached(struct chain_walk *walk)
{
    quern_profile *profile = walk->profile;
    const struct graph *graph = &profile->graph;
    while (walk->visited < walk->queued) {
        uint32_t node = walk->queue[walk->visited++], stack = walk->caller_stack[node];
        TRY(build_frame(profile, node_location(profile, node), &stack));
        const struct body *body = &graph->bodies.items[node];
        for (size_t i = 0; i < body->arcs.count; i++) {
            uint32_t callee = body_callee(graph, body, i);
            reach(walk, callee,
                  is_same_frame(profile, node, callee) ? walk->caller_stack[node] : stack);
        }
    }
    return NULL;
}

static quern_error *add_rows(quern_profile *profile, uint32_t node, uint32_t caller_stack,
                             int64_t calls)
{
    const struct graph *graph = &profile->graph;
    const struct body *body = &graph->bodies.items[node];
    struct row row = {caller_stack, profile->nodes.items[node].labels};
    struct location location = node_location(profile, node);
    TRY(build_frame(profile, location, &row.stack));
    if (!body->self.count)
        return build_costs(profile, row, graph_self(graph, node), calls);
    uint32_t id;
    TRY(build_row(profile, row, &id));
    TRY(cost_add(&profile->stacks.calls.items[id], calls));
    for (size_t i = 0; i < body->self.count; i++) {
        struct self_cost self = body_self(graph, body, i);
        location.file = self.position.file;
        location.line = self.position.line;
        location.address = self.position.address;
        row.stack = caller_stack;
        TRY(build_frame(profile, location, &row.stack));
        TRY(build_costs(profile, row, self.costs, 0));
    }
    return NULL;
}

/// With full chains a node has one caller, so the arcs form the tree.
static quern_error *follow_chains(quern_profile *profile)
{
    const struct graph *graph = &profile->graph;
    size_t count = graph_node_count(graph);
    SCOPED_ARENA(scratch);
    struct chain_walk walk = {.profile = profile};
    int64_t *calls;
    TRY(arena_new_indexes(&scratch, &walk.caller_stack, count));
    TRY(arena_new(&scratch, &walk.queue, count));
    TRY(arena_new(&scratch, &calls, count));
    for (uint32_t node = 0; node < count; node++) {
        const struct body *body = &graph->bodies.items[node];
        for (size_t i = 0; i < body->arcs.count; i++) {
            struct arc arc = body_arc(graph, body, i);
            TRY(cost_add(&calls[arc.callee], arc.calls));
        }
        if (!profile->nodes.items[node].chain)
            reach(&walk, node, TREE_ROOT);
    }
    TRY(visit_reached(&walk));
    for (uint32_t node = 0; node < count; node++) {
        // Its caller was lost with the damaged end of a file.
        reach(&walk, node, TREE_ROOT);
        TRY(visit_reached(&walk));
        TRY(add_rows(profile, node, walk.caller_stack[node], calls[node]));
    }
    return NULL;
}

quern_error *profile_to_stacks(quern_profile *profile, size_t event)
{
    if (profile->shape != SHAPE_GRAPH)
        return NULL;
    (void)event;
    if (!profile->origin.has_full_chains)
        return error_new(
            "this profile holds a call graph but no stacks; record it with --separate-callers=100");
    TRY(follow_chains(profile));
    profile_clear_graph(profile);
    profile->shape = SHAPE_STACKS;
    return NULL;
}
