// Which edges join the functions that a drawn graph shows. Where a shown function has hidden
// callers, their cost is passed upward, the heaviest first, until it arrives at shown functions;
// that makes an indirect link. A tree of the heaviest links from each root is always kept, so that
// no function is cut off from its callers. The other links must reach the threshold, and fit in the
// room that is left.
#include "analysis/views/pruned_graph.h"

#include "base/heap.h"

enum {
    FEWEST_THINNED_LINKS = 40,
    /// A search across hidden functions ends at this part of its node's cost.
    FAINTEST_TRACE = 2000,
};

struct linker {
    struct pruned_graph *pruned;
    struct arena arena;
    uint32_t *place_of; ///< By function: in `nodes`, or NO_INDEX if it is hidden.
    /// By function, for the search across hidden ones.
    uint32_t *visited_by, *link_from;
    int64_t *flow;
    heap queue;
};

static void linker_free(struct linker *linker)
{
    arena_free(&linker->arena);
    array_free(&linker->queue);
}

static int64_t edge_cost(const struct pruned_graph *pruned, uint32_t edge)
{
    return edge_costs(pruned->whole, edge)[pruned->settings.event];
}

static int64_t node_weight(const struct pruned_graph *pruned, uint32_t function)
{
    return weight_of(call_graph_row(pruned->whole, function)->inclusive[pruned->settings.event]);
}

/// Lets `weight` arrive at `function`, on its way up from `callee`.
static quern_error *arrive(struct linker *linker, uint32_t callee, uint32_t function,
                           int64_t weight)
{
    struct pruned_graph *pruned = linker->pruned;
    if (linker->place_of[function] == NO_INDEX) {
        int64_t before = linker->visited_by[function] == callee ? linker->flow[function] : 0;
        linker->visited_by[function] = callee;
        if (before < 0)
            return NULL;
        linker->flow[function] = (int64_t)MIN((int128)before + weight, INT64_MAX);
        return heap_push(&linker->queue, linker->flow[function], function);
    }
    if (function == callee)
        return NULL;
    if (linker->visited_by[function] != callee) {
        linker->visited_by[function] = callee;
        linker->link_from[function] = (uint32_t)pruned->links.count;
        TRY(array_push(&pruned->links, (struct link){function, callee, NO_INDEX}));
    }
    struct link *link = &pruned->links.items[linker->link_from[function]];
    link->cost = (int64_t)MIN((int128)link->cost + weight,
                              MIN(node_weight(pruned, callee), node_weight(pruned, function)));
    return NULL;
}

/// Shares a hidden function's flow among the callers that it has not come through, in
/// proportion to their edges.
static quern_error *pass_upward(struct linker *linker, uint32_t callee, struct heap_entry hidden)
{
    const struct pruned_graph *pruned = linker->pruned;
    const struct buckets *incoming = &pruned->whole->incoming;
    const uint32_t *first = incoming->members + incoming->starts[hidden.index],
                   *end = incoming->members + incoming->starts[hidden.index + 1];
    int128 sum = 1;
    linker->flow[hidden.index] = -1;
    for (const uint32_t *edge = first; edge < end; edge++) {
        uint32_t caller = pruned->whole->ends.items[*edge].caller;
        bool is_passed =
            caller == callee || (linker->visited_by[caller] == callee && linker->flow[caller] < 0);
        sum += is_passed ? 0 : weight_of(edge_cost(pruned, *edge));
    }
    for (const uint32_t *edge = first; edge < end; edge++) {
        int128 share =
            ((int128)hidden.weight * weight_of(edge_cost(pruned, *edge)) + sum - 1) / sum;
        TRY(arrive(linker, callee, pruned->whole->ends.items[*edge].caller,
                   (int64_t)MIN(share, hidden.weight)));
    }
    return NULL;
}

static quern_error *link_callers(struct linker *linker, uint32_t callee)
{
    struct pruned_graph *pruned = linker->pruned;
    const struct buckets *incoming = &pruned->whole->incoming;
    size_t before = pruned->links.count;
    linker->queue.count = 0;
    for (uint32_t i = incoming->starts[callee]; i < incoming->starts[callee + 1]; i++) {
        uint32_t edge = incoming->members[i], caller = pruned->whole->ends.items[edge].caller;
        if (linker->place_of[caller] != NO_INDEX)
            TRY(array_push(&pruned->links,
                           (struct link){caller, callee, edge, edge_cost(pruned, edge)}));
        else if (!pruned->settings.focus_count)
            TRY(arrive(linker, callee, caller, weight_of(edge_cost(pruned, edge))));
        before += caller == callee;
    }
    while (linker->queue.count) {
        struct heap_entry hidden = heap_pop(&linker->queue);
        if (pruned->links.count > before &&
            hidden.weight <= node_weight(pruned, callee) / FAINTEST_TRACE)
            break;
        if (linker->flow[hidden.index] >= 0)
            TRY(pass_upward(linker, callee, hidden));
    }
    return NULL;
}

static int compare_links(const void *a, const void *b, void *context)
{
    const struct linker *linker = context;
    const struct link *left = a, *right = b;
    if (weight_of(left->cost) != weight_of(right->cost))
        return ORDER(weight_of(right->cost), weight_of(left->cost));
    if ((left->edge == NO_INDEX) != (right->edge == NO_INDEX))
        return left->edge == NO_INDEX ? 1 : -1;
    int order = ORDER(linker->place_of[left->caller], linker->place_of[right->caller]);
    return order ? order : ORDER(linker->place_of[left->callee], linker->place_of[right->callee]);
}

/// Grows a tree from `root`, always by the heaviest link. The links are sorted.
static quern_error *span_from_root(struct linker *linker, const struct buckets *outgoing,
                                   bool *is_reached, uint32_t root)
{
    struct link *links = linker->pruned->links.items;
    for (uint32_t node = root; !is_reached[node];) {
        is_reached[node] = true;
        for (uint32_t i = outgoing->starts[node]; i < outgoing->starts[node + 1]; i++)
            TRY(heap_push(&linker->queue, 0, outgoing->members[i]));
        while (linker->queue.count && is_reached[node]) {
            struct link *link = &links[heap_pop(&linker->queue).index];
            node = linker->place_of[link->callee];
            link->is_essential = !is_reached[node];
        }
    }
    return NULL;
}

static quern_error *mark_essential(struct linker *linker)
{
    const struct pruned_graph *pruned = linker->pruned;
    size_t count = pruned->nodes.count;
    uint32_t *callers;
    bool *is_reached, *is_called;
    TRY(arena_new(&linker->arena, &callers, pruned->links.count));
    TRY(arena_new(&linker->arena, &is_reached, count));
    TRY(arena_new(&linker->arena, &is_called, count));
    for (size_t i = 0; i < pruned->links.count; i++) {
        struct link link = pruned->links.items[i];
        callers[i] = linker->place_of[link.caller];
        is_called[linker->place_of[link.callee]] |= link.caller != link.callee;
    }
    struct buckets outgoing;
    TRY(buckets_fill(&outgoing, &linker->arena, count, callers, pruned->links.count));
    linker->queue.count = 0;
    // First the true roots, and then whatever cycle none of them reaches.
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < count; i++)
            if (pass || !is_called[i])
                TRY(span_from_root(linker, &outgoing, is_reached, i));
    return NULL;
}

static void drop_light_links(struct pruned_graph *pruned)
{
    const struct prune_settings *settings = &pruned->settings;
    int64_t total = pruned->whole->profile->totals.items[settings->event];
    size_t kept = 0,
           room = settings->thins_edges
                      ? MAX(pruned->nodes.count / 4,
                            FEWEST_THINNED_LINKS - MIN(pruned->nodes.count, FEWEST_THINNED_LINKS))
                      : SIZE_MAX;
    for (size_t i = 0; i < pruned->links.count; i++) {
        struct link link = pruned->links.items[i];
        bool is_direct = link.edge != NO_INDEX;
        bool matters = reaches_share(link.cost, total, settings->edge_threshold) &&
                       (is_direct || link.cost > node_weight(pruned, link.callee) / 4);
        if (link.is_essential || (matters && room)) {
            room -= !link.is_essential;
            pruned->links.items[kept++] = link;
        } else {
            pruned->links_left_out += is_direct;
        }
    }
    pruned->links.count = kept;
}

quern_error *pruned_graph_make(struct pruned_graph *pruned, const struct call_graph *whole,
                               const struct prune_settings *settings)
{
    *pruned = (struct pruned_graph){.whole = whole, .settings = *settings};
    TRY(prune_nodes(pruned));
    SCOPED(linker_free) struct linker linker = {.pruned = pruned};
    size_t functions = whole->profile->functions.count;
    TRY(arena_new_indexes(&linker.arena, &linker.place_of, functions));
    TRY(arena_new_indexes(&linker.arena, &linker.visited_by, functions));
    TRY(arena_new(&linker.arena, &linker.link_from, functions));
    TRY(arena_new(&linker.arena, &linker.flow, functions));
    for (uint32_t place = 0; place < pruned->nodes.count; place++)
        linker.place_of[pruned->nodes.items[place]] = place;
    for (size_t place = 0; place < pruned->nodes.count; place++)
        TRY(link_callers(&linker, pruned->nodes.items[place]));
    sort_items(pruned->links.items, pruned->links.count, sizeof(struct link), compare_links,
               &linker);
    TRY(mark_essential(&linker));
    drop_light_links(pruned);
    return NULL;
}

void pruned_graph_free(struct pruned_graph *pruned)
{
    array_free(&pruned->nodes);
    array_free(&pruned->links);
}
