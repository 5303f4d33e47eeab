// The arcs of a real profile do not quite balance, so a flow is made in three steps. Each node gets
// an outlet for its self cost and one for each callee. A search from the roots, always by the
// heaviest arc, gives each node one caller. Then, callees first, the difference between what leaves
// and what enters a node goes to the arc from that caller, or else becomes a supply or a loss.
// Cycles are cancelled by a depth-first search, which lowers each cycle that it meets by its
// lightest arc.
#include "analysis/estimate/flow.h"

#include "base/heap.h"
#include "base/number.h"
#include "model/events.h"
#include "model/inclusive.h"

/// While the flow is made, a node's outlets lie side by side in this order.
enum { SELF_AT, LOSS_AT, FIRST_ARC_AT };

/// By node, while the flow is made.
struct balance {
    int128 entering, leaving;
    uint32_t entrance; ///< The outlet of `caller` that leads here.
    uint32_t depth;    ///< From 1; 0 until it is reached.
    bool is_called;
};

static quern_error *add_outlets(struct flow *flow, size_t event, struct balance *balances)
{
    const struct graph *graph = &flow->profile->graph;
    for (uint32_t node = 0; node < flow->node_count; node++) {
        const struct node_records *records = graph_visit(graph, node);
        int64_t self = MAX(graph_self(graph, node)[event], 0);
        flow->first_outlet[node] = (uint32_t)flow->outlets.count;
        flow->is_nested[node] = node_is_nested(flow->profile, flow->profile->nodes.items[node]);
        balances[node].leaving += self;
        TRY(array_push(&flow->outlets, (struct outlet){self, OUTLET_SELF}));
        TRY(array_push(&flow->outlets, (struct outlet){0, OUTLET_LOSS}));
        for (size_t i = 0; event_has_inclusive(flow->profile, event) && i < records->arcs.count;
             i++) {
            struct arc arc = node_arc(graph, records, i);
            if (arc.callee == node)
                continue;
            if (array_last(&flow->outlets).callee != arc.callee)
                TRY(array_push(&flow->outlets, (struct outlet){0, arc.callee}));
            int64_t cost = MAX(arc.costs[event], 0);
            TRY(cost_add(&array_last(&flow->outlets).capacity, cost));
            balances[node].leaving += cost;
            balances[arc.callee].entering += cost;
            balances[arc.callee].is_called = true;
        }
    }
    flow->first_outlet[flow->node_count] = (uint32_t)flow->outlets.count;
    return NULL;
}

/// Appends what `root` reaches to `order`, always by the heaviest arc.
static quern_error *reach_from(struct flow *flow, struct balance *balances, uint32_t root,
                               heap *queue, index_array *order)
{
    balances[root].depth = 1;
    for (uint32_t node = root; node != NO_INDEX;) {
        TRY(array_push(order, node));
        flow->depth = MAX(flow->depth, balances[node].depth);
        for (uint32_t i = flow->first_outlet[node] + FIRST_ARC_AT; i < flow->first_outlet[node + 1];
             i++) {
            const struct outlet *arc = &flow->outlets.items[i];
            struct balance *callee = &balances[arc->callee];
            bool is_heaviest = flow->caller[arc->callee] == NO_INDEX ||
                               arc->capacity > flow->outlets.items[callee->entrance].capacity;
            if (!callee->depth && is_heaviest) {
                flow->caller[arc->callee] = node;
                callee->entrance = i;
                TRY(heap_push(queue, arc->capacity, arc->callee));
            }
        }
        for (node = NO_INDEX; queue->count && node == NO_INDEX;) {
            uint32_t next = heap_pop(queue).index;
            if (!balances[next].depth) {
                balances[next].depth = balances[flow->caller[next]].depth + 1;
                node = next;
            }
        }
    }
    return NULL;
}

/// Real arcs miss balance by a little. That goes to the way by which the node is reached, and
/// only a larger surplus makes it a root too, as where a thread starts.
static quern_error *settle(struct flow *flow, struct balance *balances, uint32_t node,
                           int64_t total)
{
    struct balance *balance = &balances[node];
    int128 surplus = balance->leaving - balance->entering;
    if (flow->caller[node] != NO_INDEX && surplus <= balance->entering / 100 + total / 100000) {
        int64_t *capacity = &flow->outlets.items[balance->entrance].capacity;
        int128 change = MIN(MAX(surplus, -*capacity), INT64_MAX - *capacity);
        *capacity += (int64_t)change;
        balances[flow->caller[node]].leaving += change;
        surplus -= change;
    }
    if (surplus > INT64_MAX || -surplus > INT64_MAX)
        return error_overflow();
    flow->supply[node] = (int64_t)MAX(surplus, 0);
    flow->outlets.items[flow->first_outlet[node] + LOSS_AT].capacity = (int64_t)MAX(-surplus, 0);
    return NULL;
}

static int compare_outlets(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct outlet *left = a, *right = b;
    return left->capacity != right->capacity ? ORDER(right->capacity, left->capacity)
                                             : ORDER(left->callee, right->callee);
}

static void link_outlets(struct flow *flow)
{
    for (size_t node = 0; node < flow->node_count; node++) {
        struct outlet *outlets = flow->outlets.items;
        uint32_t first = flow->first_outlet[node], end = first;
        for (uint32_t i = first; i < flow->first_outlet[node + 1]; i++)
            if (outlets[i].capacity)
                outlets[end++] = outlets[i];
        sort_items(outlets + first, end - first, sizeof *outlets, compare_outlets, NULL);
        for (uint32_t i = first; i < end; i++)
            outlets[i].next = i + 1 < end ? i + 1 : NO_INDEX;
        flow->first_outlet[node] = first < end ? first : NO_INDEX;
    }
}

static quern_error *find_components(struct flow *flow)
{
    const quern_profile *profile = flow->profile;
    SCOPED_ARENA(scratch);
    uint32_t *callers, *component_of;
    struct buckets callees;
    size_t count;
    TRY(arena_new_indexes(&scratch, &callers, flow->outlets.count));
    for (size_t node = 0; node < flow->node_count; node++)
        for (uint32_t i = flow->first_outlet[node]; i != NO_INDEX; i = flow->outlets.items[i].next)
            if (is_arc(&flow->outlets.items[i]) && flow->outlets.items[i].capacity)
                callers[i] = profile->nodes.items[node].function;
    TRY(buckets_fill(&callees, &scratch, profile->functions.count, callers, flow->outlets.count));
    for (size_t i = 0; i < callees.starts[callees.count]; i++)
        callees.members[i] =
            profile->nodes.items[flow->outlets.items[callees.members[i]].callee].function;
    TRY(strong_components(&callees, &scratch, &component_of, &count));
    TRY(arena_new(&flow->arena, &flow->component_of, flow->node_count));
    for (size_t node = 0; node < flow->node_count; node++)
        flow->component_of[node] = component_of[profile->nodes.items[node].function];
    return buckets_fill(&flow->components, &flow->arena, count, flow->component_of,
                        flow->node_count);
}

quern_error *flow_make(struct flow *flow, const quern_profile *profile, size_t event)
{
    size_t count = graph_node_count(&profile->graph);
    *flow = (struct flow){.profile = profile, .node_count = count};
    SCOPED_ARENA(scratch);
    SCOPED(array_free) heap queue = {0};
    SCOPED(array_free) index_array order = {0};
    struct balance *balances;
    TRY(arena_new(&scratch, &balances, count));
    TRY(arena_new(&flow->arena, &flow->first_outlet, count + 1));
    TRY(arena_new(&flow->arena, &flow->supply, count));
    TRY(arena_new(&flow->arena, &flow->is_nested, count));
    TRY(arena_new_indexes(&flow->arena, &flow->caller, count));
    TRY(add_outlets(flow, event, balances));
    // First from the nodes that nothing calls, then from those where cost starts, then the rest.
    for (int pass = 0; pass < 3; pass++) {
        for (uint32_t node = 0; node < count; node++) {
            const struct balance *balance = &balances[node];
            if (!balance->depth && (!balance->is_called || pass == 2 ||
                                    (pass && balance->leaving > balance->entering)))
                TRY(reach_from(flow, balances, node, &queue, &order));
        }
    }
    while (order.count)
        TRY(settle(flow, balances, order.items[--order.count],
                   MAX(profile->totals.items[event], 0)));
    link_outlets(flow);
    TRY(arena_new_indexes(&flow->arena, &flow->cursor, count));
    TRY(arena_new(&flow->arena, &flow->place, count));
    for (uint32_t node = 0; node < count; node++)
        if (flow->is_nested[node])
            TRY(array_push(&order, node));
    TRY(flow_cancel_cycles(flow, order.items, order.count));
    return find_components(flow);
}

struct cycle_search {
    struct flow *flow;
    uint32_t *cursor; ///< By node: the outlet that is being followed or is next, else NO_INDEX.
    uint32_t *place;  ///< By node: on `path`, from 1; 0 if not on it.
    index_array path;
};

static void cycle_search_free(struct cycle_search *search)
{
    array_free(&search->path);
}

/// Lowers the cycle from `start` on the path, and backs up to the first arc that it empties.
static void cancel_cycle(struct cycle_search *search, size_t start)
{
    struct outlet *outlets = search->flow->outlets.items;
    const uint32_t *path = search->path.items;
    size_t emptied = start;
    for (size_t i = start; i < search->path.count; i++)
        if (outlets[search->cursor[path[i]]].capacity <
            outlets[search->cursor[path[emptied]]].capacity)
            emptied = i;
    int64_t amount = outlets[search->cursor[path[emptied]]].capacity;
    for (size_t i = start; i < search->path.count; i++) {
        outlets[search->cursor[path[i]]].capacity -= amount;
        if (i > emptied)
            search->place[path[i]] = 0;
    }
    search->path.count = emptied + 1;
}

static quern_error *cancel_from(struct cycle_search *search, uint32_t root)
{
    const struct flow *flow = search->flow;
    TRY(array_push(&search->path, root));
    search->place[root] = 1;
    while (search->path.count) {
        uint32_t node = array_last(&search->path), at = search->cursor[node];
        if (at == NO_INDEX) {
            search->place[node] = 0;
            search->path.count--;
            continue;
        }
        const struct outlet *outlet = &flow->outlets.items[at];
        if (!outlet->capacity || !is_arc(outlet) || search->cursor[outlet->callee] == NO_INDEX) {
            search->cursor[node] = outlet->next;
        } else if (search->place[outlet->callee]) {
            cancel_cycle(search, search->place[outlet->callee] - 1);
        } else {
            TRY(array_push(&search->path, outlet->callee));
            search->place[outlet->callee] = (uint32_t)search->path.count;
        }
    }
    return NULL;
}

quern_error *flow_cancel_cycles(struct flow *flow, const uint32_t *nodes, size_t count)
{
    SCOPED(cycle_search_free) struct cycle_search search = {flow, flow->cursor, flow->place};
    for (size_t i = 0; i < count; i++)
        search.cursor[nodes[i]] = flow->first_outlet[nodes[i]];
    for (size_t i = 0; i < count; i++)
        TRY(cancel_from(&search, nodes[i]));
    return NULL;
}

void flow_free(struct flow *flow)
{
    array_free(&flow->outlets);
    arena_free(&flow->arena);
}
