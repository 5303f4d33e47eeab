// An edge joins two functions, and costs what is spent while at least one such call is running.
// With stacks that is exact: a frame counts unless the same edge is already above it. In a graph,
// an edge is the sum of the arcs between its functions' nodes. Within a cycle that sum may count a
// cost twice, so it is capped by the inclusive costs of both ends, and marked as a bound unless it
// is known to be exact.
#include "analysis/views/call_graph.h"

#include "analysis/views/group_costs.h"
#include "analysis/views/lookup.h"
#include "base/number.h"
#include "model/events.h"
#include "model/inclusive.h"

static quern_error *intern_edge(struct call_graph *graph, uint32_t caller, uint32_t callee,
                                uint32_t *edge)
{
    struct edge_ends ends = {caller, callee};
    TRY(set_intern(&graph->ends, &ends, edge));
    if (*edge < graph->edges.count)
        return NULL;
    TRY(array_push(&graph->edges, (struct edge){0}));
    return array_resize(&graph->costs, graph->edges.count * event_count(graph->profile));
}

static quern_error *link_edges(struct call_graph *graph)
{
    struct arena *arena = &graph->functions.arena;
    size_t count = graph->edges.count, functions = graph->profile->functions.count;
    SCOPED_ARENA(scratch);
    uint32_t *callers, *callees;
    TRY(arena_new(&scratch, &callers, count));
    TRY(arena_new(&scratch, &callees, count));
    for (size_t edge = 0; edge < count; edge++) {
        callers[edge] = graph->ends.items[edge].caller;
        callees[edge] = graph->ends.items[edge].callee;
    }
    TRY(buckets_fill(&graph->outgoing, arena, functions, callers, count));
    return buckets_fill(&graph->incoming, arena, functions, callees, count);
}

static quern_error *edges_of_stacks(struct call_graph *graph)
{
    const quern_profile *profile = graph->profile;
    const struct stacks *stacks = &profile->stacks;
    size_t width = event_count(profile), size = tree_size(&stacks->tree);
    SCOPED_ARENA(scratch);
    uint32_t *edge_of;
    int64_t *totals;
    bool *is_nested;
    TRY(arena_new_indexes(&scratch, &edge_of, size));

    for (uint32_t stack = 1; stack < size; stack++) {
        uint32_t parent = tree_at(&stacks->tree, stack).parent;
        if (parent != TREE_ROOT)
            TRY(intern_edge(graph, stack_location(profile, parent)->function,
                            stack_location(profile, stack)->function, &edge_of[stack]));
    }
    for (size_t row = 0; row < stacks->rows.count; row++) {
        uint32_t edge = edge_of[stacks->rows.items[row].stack];
        if (edge != NO_INDEX)
            TRY(cost_add(&graph->edges.items[edge].calls, stacks->calls.items[row]));
    }
    TRY(tree_find_nested(&stacks->tree, edge_of, graph->edges.count, &scratch, &is_nested));
    TRY(stack_totals(profile, &scratch, &totals));
    for (size_t stack = 1; stack < size; stack++) {
        if (is_nested[stack])
            graph->edges.items[edge_of[stack]].nests = true;
        else if (edge_of[stack] != NO_INDEX)
            TRY(costs_add(edge_costs(graph, edge_of[stack]), totals + stack * width, width));
    }
    return link_edges(graph);
}

/// The arcs of a root may exceed the total by so much in each part that Valgrind dumps.
enum { ROOT_IMBALANCE = 2 };

/// What the nodes at the ends of an edge's arcs were.
enum { FROM_NESTED = 1, INTO_NESTED = 2, AMONG_OUTERMOST = 4 };

struct arc_kinds {
    ARRAY(uint8_t) of_edge;
    /// Two rows per edge, which both are lower bounds: its arcs that leave outermost nodes, and
    /// those that enter them. Such calls never run inside each other.
    cost_array disjoint;
    bool has_nested_nodes;
    /// By function: the costs of its outermost nodes and of all their arcs.
    cost_array outermost;
};

static void arc_kinds_free(struct arc_kinds *kinds)
{
    array_free(&kinds->of_edge);
    array_free(&kinds->disjoint);
    array_free(&kinds->outermost);
}

/// Makes the edges, and tells that of each arc.
static quern_error *find_edges(struct call_graph *graph, struct arena *arena, uint32_t **edge_of)
{
    const quern_profile *profile = graph->profile;
    size_t count = graph_arc_count(&profile->graph);
    SCOPED_ARENA(scratch);
    struct edge_ends *ends;
    TRY(arena_new(arena, edge_of, count));
    TRY(arena_new(&scratch, &ends, count + PREFETCH_DISTANCE));
    for (size_t node = 0, arc = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = graph_visit(&profile->graph, node);
        for (size_t i = 0; i < records->arcs.count; i++)
            ends[arc++] = (struct edge_ends){
                profile->nodes.items[node].function,
                profile->nodes.items[node_callee(&profile->graph, records, i)].function};
    }
    // Functions with few nodes have about as many edges as arcs.
    TRY(set_reserve(&graph->ends,
                    count / MAX(profile->nodes.count / MAX(profile->functions.count, 1), 1)));
    for (size_t arc = 0; arc < count; arc++) {
        set_prefetch(&graph->ends, &ends[arc + PREFETCH_DISTANCE]);
        TRY(set_intern(&graph->ends, &ends[arc], &(*edge_of)[arc]));
    }
    TRY(array_resize(&graph->edges, graph->ends.count));
    return array_resize(&graph->costs, graph->ends.count * event_count(profile));
}

static quern_error *add_arcs(struct call_graph *graph, struct arc_kinds *kinds)
{
    const quern_profile *profile = graph->profile;
    size_t width = event_count(profile);
    SCOPED_ARENA(scratch);
    bool *is_nested;
    uint32_t *edge_of;
    TRY(find_edges(graph, &scratch, &edge_of));
    TRY(array_resize(&kinds->of_edge, graph->edges.count));
    TRY(array_resize(&kinds->disjoint, 2 * graph->edges.count * width));
    TRY(arena_new(&scratch, &is_nested, profile->nodes.count));
    for (size_t node = 0; node < profile->nodes.count; node++)
        kinds->has_nested_nodes |= is_nested[node] =
            node_is_nested(profile, profile->nodes.items[node]);

    for (size_t node = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = graph_visit(&profile->graph, node);
        for (size_t i = 0; i < records->arcs.count; i++) {
            struct arc arc = node_arc(&profile->graph, records, i);
            uint32_t edge = *edge_of++;
            int kind = is_nested[node] * FROM_NESTED | is_nested[arc.callee] * INTO_NESTED;
            kinds->of_edge.items[edge] |= (uint8_t)(kind ? kind : AMONG_OUTERMOST);
            TRY(cost_add(&graph->edges.items[edge].calls, arc.calls));
            TRY(costs_add(edge_costs(graph, edge), arc.costs, width));
            if (!is_nested[node])
                TRY(costs_add(cost_row(&kinds->disjoint, width, 2 * edge), arc.costs, width));
            if (!is_nested[arc.callee])
                TRY(costs_add(cost_row(&kinds->disjoint, width, 2 * edge + 1), arc.costs, width));
        }
    }
    return NULL;
}

static quern_error *sum_outermost(const quern_profile *profile, cost_array *sums)
{
    size_t width = event_count(profile);
    TRY(array_resize(sums, profile->functions.count * width));
    for (size_t node = 0; node < profile->nodes.count; node++) {
        if (node_is_nested(profile, profile->nodes.items[node]))
            continue;
        const struct node_records *records = graph_visit(&profile->graph, node);
        int64_t *sum = cost_row(sums, width, profile->nodes.items[node].function);
        TRY(costs_add(sum, graph_self(&profile->graph, node), width));
        for (size_t i = 0; i < records->arcs.count; i++)
            TRY(costs_add(sum, node_arc(&profile->graph, records, i).costs, width));
    }
    return NULL;
}

/// Whether a function's outermost nodes never run inside each other. They do where a rename has
/// joined two functions of a cycle, and then they add up to more than its inclusive cost.
static bool has_true_levels(const struct call_graph *graph, const struct arc_kinds *kinds,
                            uint32_t function)
{
    const quern_profile *profile = graph->profile;
    const struct breakdown_row *row = call_graph_row(graph, function);
    const int64_t *outermost = cost_row(&kinds->outermost, event_count(profile), function);
    for (size_t event = 0; event < event_count(profile); event++) {
        bool is_root = row->inclusive[event] == profile->totals.items[event];
        int128 slack = is_root ? (int128)ROOT_IMBALANCE * profile->origin.parts : 0;
        if (event_has_inclusive(profile, event) && outermost[event] > row->inclusive[event] + slack)
            return false;
    }
    return !row->is_bound;
}

static void limit_by_ends(struct call_graph *graph, size_t edge)
{
    const int64_t *caller = call_graph_row(graph, graph->ends.items[edge].caller)->inclusive;
    const int64_t *callee = call_graph_row(graph, graph->ends.items[edge].callee)->inclusive;
    int64_t *costs = edge_costs(graph, edge);
    for (size_t event = 0; event < event_count(graph->profile); event++)
        costs[event] = MIN(costs[event], MIN(caller[event], callee[event]));
}

/// Outside a cycle no call runs inside another of its edge. Inside one, the sum of the arcs is
/// an upper bound, which is exact where it meets a lower one.
static void settle_edge_in_cycle(struct call_graph *graph, const struct arc_kinds *kinds, size_t id,
                                 bool is_whole_cycle)
{
    struct edge *edge = &graph->edges.items[id];
    struct edge_ends ends = graph->ends.items[id];
    size_t width = event_count(graph->profile);
    uint8_t kind = kinds->of_edge.items[id];
    bool knows_nesting = kinds->has_nested_nodes && has_true_levels(graph, kinds, ends.caller) &&
                         has_true_levels(graph, kinds, ends.callee) &&
                         !(ends.caller == ends.callee && kind & AMONG_OUTERMOST);
    edge->nests = !knows_nesting || (kind & FROM_NESTED && kind & INTO_NESTED);
    int64_t *costs = edge_costs(graph, id);
    const int64_t *leaving = cost_row(&kinds->disjoint, width, 2 * id), *entering = leaving + width;
    // Where a function calls only itself, every recursion starts in an outermost activation.
    if (knows_nesting && is_whole_cycle)
        memcpy(costs, leaving, width * sizeof *costs);
    limit_by_ends(graph, id);
    edge->is_bound = !knows_nesting;
    for (size_t event = 0; event < width; event++)
        edge->is_bound |= costs[event] > MAX(leaving[event], entering[event]);
}

static quern_error *edges_of_graph(struct call_graph *graph)
{
    SCOPED(arc_kinds_free) struct arc_kinds kinds = {0};
    TRY(add_arcs(graph, &kinds));
    if (kinds.has_nested_nodes)
        TRY(sum_outermost(graph->profile, &kinds.outermost));
    TRY(link_edges(graph));

    SCOPED_ARENA(scratch);
    struct buckets callees = graph->outgoing;
    uint32_t *component_of, *sizes;
    size_t component_count;
    TRY(arena_new(&scratch, &callees.members, graph->edges.count));
    for (size_t i = 0; i < graph->edges.count; i++)
        callees.members[i] = graph->ends.items[graph->outgoing.members[i]].callee;
    TRY(strong_components(&callees, &scratch, &component_of, &component_count));
    TRY(arena_new(&scratch, &sizes, component_count));
    for (size_t function = 0; function < callees.count; function++)
        sizes[component_of[function]]++;
    for (size_t edge = 0; edge < graph->edges.count; edge++) {
        uint32_t component = component_of[graph->ends.items[edge].caller];
        if (component == component_of[graph->ends.items[edge].callee])
            settle_edge_in_cycle(graph, &kinds, edge, sizes[component] == 1);
        // Real arcs miss balance by a few counts, which must not take one past the total.
        int64_t *costs = edge_costs(graph, edge);
        for (size_t event = 0; event < event_count(graph->profile); event++) {
            int64_t total = graph->profile->totals.items[event];
            if (call_graph_row(graph, graph->ends.items[edge].caller)->inclusive[event] == total)
                costs[event] = MIN(costs[event], total);
        }
    }
    return NULL;
}

quern_error *call_graph_make(struct call_graph *graph, const quern_profile *profile)
{
    graph->profile = profile;
    TRY(breakdown_make(&graph->functions, profile, BY_FUNCTION));
    TRY(profile->shape == SHAPE_STACKS ? edges_of_stacks(graph) : edges_of_graph(graph));
    for (size_t edge = 0; edge < graph->edges.count; edge++)
        graph->edges.items[edge].is_bound |= profile->origin.bound != BOUND_UPPER;
    for (size_t event = 0; event < event_count(profile); event++)
        for (size_t edge = 0; !event_has_inclusive(profile, event) && edge < graph->edges.count;
             edge++)
            edge_costs(graph, edge)[event] = 0;
    return NULL;
}

void call_graph_free(struct call_graph *graph)
{
    breakdown_free(&graph->functions);
    set_free(&graph->ends);
    array_free(&graph->edges);
    array_free(&graph->costs);
}

quern_error *call_graph_find(const struct call_graph *graph, const char *name, size_t event,
                             index_array *functions)
{
    size_t before = functions->count;
    TRY(lookup_function(&graph->functions, span_of(name), event, functions));
    for (size_t i = before; i < functions->count; i++)
        functions->items[i] = graph->functions.rows.items[functions->items[i]].function;
    return NULL;
}
