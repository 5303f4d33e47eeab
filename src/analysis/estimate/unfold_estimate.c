// The tree grows through one strongly connected component of functions at a time, callers first.
// Each branch shares its weight among what is left of its node's outlets, the heaviest branch
// first. It prefers outlets that fit its stack: a function's outermost node only where the
// function is not on the stack yet, and its nested node only where it is. If all flow kept to
// that, every inclusive cost would be exact. It does not, so a cycle's weights are then fitted.
#include "analysis/estimate/growth.h"
#include "base/heap.h"
#include "base/number.h"

enum {
    FINEST_RESOLUTION = 40000, ///< No smaller part of the total is split off.
    LARGE_GRAPH = 100000,      ///< In outlets. Its tree is large enough without the finest parts.
    MOST_TRIED = 64,           ///< Outlets that a light branch looks at for one that fits.
    MOST_SHARES = 512,
    /// Outlets that fit only some stacks go first, or others would be left to fill them.
    PICKY_FACTOR = 4,
};

/// Side by side, since a large graph is visited in no order.
struct node_facts {
    uint32_t first;    ///< The first node of its function, which is mostly itself.
    uint32_t on_stack; ///< In that node: how often the function is on the stack of `current`.
    uint32_t component;
    bool is_nested;
    bool recurs; ///< Its function has a nested node.
};

struct estimator {
    struct flow flow;
    branch_list *branches;
    ARRAY(struct growth) growth; ///< By branch.
    int64_t least_share;
    heap heavy, stuck;
    index_array light;
    struct node_facts *nodes;
    uint32_t current;
    bool is_acyclic;
    uint32_t component;    ///< The one that is growing, or NO_INDEX.
    uint32_t *first_entry; ///< By component.
    index_array members;   ///< Its branches.
    index_array scratch;
    uint32_t *fitted_ids;
};

static void estimator_free(struct estimator *estimator)
{
    flow_free(&estimator->flow);
    array_free(&estimator->growth);
    array_free(&estimator->heavy);
    array_free(&estimator->stuck);
    array_free(&estimator->light);
    array_free(&estimator->members);
    array_free(&estimator->scratch);
}

static uint32_t depth_of(const struct estimator *estimator, uint32_t branch)
{
    return branch == NO_INDEX ? 0 : estimator->growth.items[branch].depth;
}

static void move_to(struct estimator *estimator, uint32_t target)
{
    const struct branch *branches = estimator->branches->items;
    for (uint32_t from = estimator->current, to = target; from != to;) {
        bool leaves = depth_of(estimator, from) >= depth_of(estimator, to);
        uint32_t *end = leaves ? &from : &to;
        estimator->nodes[estimator->nodes[branches[*end].node].first].on_stack += leaves ? -1 : 1;
        *end = depth_of(estimator, *end) > 1 ? branches[*end].parent : NO_INDEX;
    }
    estimator->current = target;
}

static quern_error *enqueue(struct estimator *estimator, uint32_t branch)
{
    int64_t weight = estimator->growth.items[branch].weight;
    if (!weight)
        return NULL;
    TRY(array_push(&estimator->members, branch));
    return weight >= estimator->least_share && !estimator->is_acyclic
               ? heap_push(&estimator->heavy, weight, branch)
               : array_push(&estimator->light, branch);
}

static quern_error *sprout(struct estimator *estimator, uint32_t parent, uint32_t node,
                           int64_t weight)
{
    uint32_t branch = (uint32_t)estimator->branches->count;
    if (branch >= INT32_MAX)
        return error_new("the estimate of the stacks has more than 2^31 frames; use a view of the "
                         "call graph, such as report or graph");
    TRY(array_push(estimator->branches, (struct branch){parent, node, 0}));
    uint32_t component = estimator->nodes[node].component,
             *first = &estimator->first_entry[component];
    if (component != estimator->component) {
        TRY(array_push(&estimator->growth, (struct growth){weight, 1, *first}));
        *first = branch;
        return NULL;
    }
    TRY(array_push(&estimator->growth, (struct growth){weight, depth_of(estimator, parent) + 1}));
    return enqueue(estimator, branch);
}

static quern_error *give(struct estimator *estimator, uint32_t branch, struct outlet *outlet,
                         int64_t weight)
{
    outlet->capacity -= weight;
    estimator->growth.items[branch].weight -= weight;
    if (outlet->callee == OUTLET_SELF)
        estimator->branches->items[branch].self += weight;
    return is_arc(outlet) ? sprout(estimator, branch, outlet->callee, weight) : NULL;
}

enum fit { FITS_PICKY, FITS, FITS_BADLY, CLOSES_CYCLE };

static enum fit fit_of(const struct estimator *estimator, const struct outlet *outlet)
{
    if (!is_arc(outlet) || estimator->nodes[outlet->callee].component != estimator->component)
        return FITS;
    struct node_facts callee = estimator->nodes[outlet->callee];
    bool is_on_stack = estimator->nodes[callee.first].on_stack > 0;
    if (callee.is_nested)
        return is_on_stack ? FITS_PICKY : FITS_BADLY;
    if (is_on_stack)
        return estimator->is_acyclic ? FITS_BADLY : CLOSES_CYCLE;
    return callee.recurs ? FITS_PICKY : FITS;
}

/// Unlinks empty outlets on the way.
static struct outlet *next_outlet(struct estimator *estimator, uint32_t *link)
{
    struct outlet *outlets = estimator->flow.outlets.items;
    while (*link != NO_INDEX && !outlets[*link].capacity)
        *link = outlets[*link].next;
    return *link == NO_INDEX ? NULL : &outlets[*link];
}

static struct outlet *first_outlet(struct estimator *estimator, uint32_t branch)
{
    return next_outlet(estimator,
                       &estimator->flow.first_outlet[estimator->branches->items[branch].node]);
}

/// Fills outlets one by one, so that the weight splits as little as it can. Unless `limit` is 0,
/// only outlets below it are filled.
static quern_error *pour(struct estimator *estimator, uint32_t branch, enum fit worst, int128 limit)
{
    size_t passed = 0;
    for (struct outlet *outlet = first_outlet(estimator, branch);
         outlet && estimator->growth.items[branch].weight;
         outlet = next_outlet(estimator, &outlet->next)) {
        if (fit_of(estimator, outlet) <= worst && (!limit || outlet->capacity < limit))
            TRY(give(estimator, branch, outlet,
                     MIN(outlet->capacity, estimator->growth.items[branch].weight)));
        else if (++passed > (limit ? MOST_SHARES : MOST_TRIED))
            break;
    }
    return NULL;
}

static quern_error *share(struct estimator *estimator, uint32_t branch)
{
    struct outlet *fitting[MOST_SHARES];
    int64_t claims[MOST_SHARES], weight = estimator->growth.items[branch].weight;
    size_t count = 0, seen = 0;
    int128 sum = 0;
    for (struct outlet *outlet = first_outlet(estimator, branch); outlet && seen++ < MOST_SHARES;
         outlet = next_outlet(estimator, &outlet->next)) {
        enum fit fit = fit_of(estimator, outlet);
        if (fit > FITS)
            continue;
        fitting[count] = outlet;
        claims[count] = fit == FITS_PICKY ? outlet->capacity : outlet->capacity / PICKY_FACTOR + 1;
        sum += claims[count++];
    }
    // An outlet whose share would be more than it holds is filled, and leaves the contest.
    for (bool has_filled = true; has_filled;) {
        has_filled = false;
        for (size_t i = 0; i < count; i++) {
            if (fitting[i]->capacity && (int128)weight * claims[i] / sum >= fitting[i]->capacity) {
                weight -= fitting[i]->capacity;
                sum -= claims[i];
                has_filled = true;
                TRY(give(estimator, branch, fitting[i], fitting[i]->capacity));
            }
        }
    }
    int128 largest_unshared = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t part = fitting[i]->capacity ? (int64_t)((int128)weight * claims[i] / sum) : 0;
        if (part >= estimator->least_share)
            TRY(give(estimator, branch, fitting[i], part));
        else
            largest_unshared = MAX(largest_unshared, fitting[i]->capacity);
    }
    return largest_unshared ? pour(estimator, branch, FITS, largest_unshared + 1) : NULL;
}

/// For the first few callees: whether they fit, and where they lead.
static void prefetch_callees(struct estimator *estimator, uint32_t branch)
{
    enum { FEW = 4 };
    const struct flow *flow = &estimator->flow;
    struct outlet *outlet = first_outlet(estimator, branch);
    for (int i = 0; i < FEW && outlet; i++, outlet = next_outlet(estimator, &outlet->next)) {
        if (!is_arc(outlet))
            continue;
        prefetch(&estimator->nodes[outlet->callee]);
        if (flow->first_outlet[outlet->callee] != NO_INDEX)
            prefetch(&flow->outlets.items[flow->first_outlet[outlet->callee]]);
    }
}

static quern_error *grow(struct estimator *estimator, uint32_t branch)
{
    prefetch_callees(estimator, branch);
    move_to(estimator, branch);
    if (estimator->growth.items[branch].weight >= estimator->least_share && !estimator->is_acyclic)
        TRY(share(estimator, branch));
    for (int fit = FITS_PICKY; fit <= FITS_BADLY && estimator->growth.items[branch].weight; fit++)
        TRY(pour(estimator, branch, (enum fit)fit, 0));
    int64_t rest = estimator->growth.items[branch].weight;
    return rest && !estimator->is_acyclic ? heap_push(&estimator->stuck, rest, branch) : NULL;
}

static quern_error *grow_light(struct estimator *estimator)
{
    while (estimator->light.count)
        TRY(grow(estimator, estimator->light.items[--estimator->light.count]));
    return NULL;
}

static quern_error *grow_component(struct estimator *estimator, const uint32_t *nodes, size_t count)
{
    estimator->members.count = 0;
    estimator->is_acyclic = false;
    for (uint32_t entry = estimator->first_entry[estimator->component]; entry != NO_INDEX;
         entry = estimator->growth.items[entry].next)
        TRY(enqueue(estimator, entry));
    while (estimator->heavy.count || estimator->light.count) {
        while (estimator->heavy.count)
            TRY(grow(estimator, heap_pop(&estimator->heavy).index));
        TRY(grow_light(estimator));
    }
    // What could go on only by closing a cycle follows the rest of the flow, made acyclic.
    if (estimator->stuck.count)
        TRY(flow_cancel_cycles(&estimator->flow, nodes, count));
    estimator->is_acyclic = true;
    while (estimator->stuck.count) {
        TRY(grow(estimator, heap_pop(&estimator->stuck).index));
        TRY(grow_light(estimator));
    }
    move_to(estimator, NO_INDEX);
    return NULL;
}

static bool has_several_functions(const struct estimator *estimator, const uint32_t *nodes,
                                  size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (estimator->nodes[nodes[i]].first != estimator->nodes[nodes[0]].first)
            return true;
    return false;
}

static quern_error *grow_all(struct estimator *estimator, size_t event, int64_t total)
{
    const struct flow *flow = &estimator->flow;
    for (uint32_t node = 0; node < flow->node_count; node++)
        if (flow->supply[node])
            TRY(sprout(estimator, NO_INDEX, node, flow->supply[node]));
    for (estimator->component = (uint32_t)flow->components.count; estimator->component--;) {
        const uint32_t *starts = flow->components.starts + estimator->component,
                       *nodes = flow->components.members + starts[0];
        size_t count = starts[1] - starts[0], first_new = estimator->branches->count;
        TRY(grow_component(estimator, nodes, count));
        if (!has_several_functions(estimator, nodes, count))
            continue;
        TRY(array_reserve(&estimator->scratch, estimator->branches->count));
        TRY(fit_cycle(&(struct grown_cycle){flow, event, estimator->branches->items,
                                            estimator->growth.items, &estimator->members, first_new,
                                            estimator->branches->count, total,
                                            estimator->scratch.items, estimator->fitted_ids}));
    }
    return NULL;
}

/// Negative self costs are no part of the flow. Each goes on its node's first branch.
static quern_error *add_negative_costs(struct estimator *estimator, size_t event)
{
    const struct flow *flow = &estimator->flow;
    SCOPED_ARENA(scratch);
    SCOPED(array_free) index_array way = {0};
    uint32_t *branch_of;
    TRY(arena_new_indexes(&scratch, &branch_of, flow->node_count));
    for (size_t branch = estimator->branches->count; branch--;)
        branch_of[estimator->branches->items[branch].node] = (uint32_t)branch;
    for (uint32_t node = 0; node < flow->node_count; node++) {
        int64_t self = graph_self(&flow->profile->graph, node)[event];
        if (self >= 0)
            continue;
        for (uint32_t step = node; step != NO_INDEX && branch_of[step] == NO_INDEX;
             step = flow->caller[step])
            TRY(array_push(&way, step));
        while (way.count) {
            uint32_t step = way.items[--way.count], caller = flow->caller[step];
            branch_of[step] = (uint32_t)estimator->branches->count;
            TRY(sprout(estimator, caller == NO_INDEX ? NO_INDEX : branch_of[caller], step, 0));
        }
        estimator->branches->items[branch_of[node]].self = self;
    }
    return NULL;
}

static quern_error *gather_facts(struct estimator *estimator)
{
    struct flow *flow = &estimator->flow;
    const struct node *nodes = flow->profile->nodes.items;
    SCOPED_ARENA(scratch);
    bool *recurs;
    uint32_t *firsts;
    TRY(arena_new(&scratch, &firsts, flow->profile->functions.count));
    TRY(arena_new(&scratch, &recurs, flow->profile->functions.count));
    TRY(arena_new(&flow->arena, &estimator->nodes, flow->node_count));
    for (uint32_t node = (uint32_t)flow->node_count; node--;) {
        firsts[nodes[node].function] = node;
        recurs[nodes[node].function] |= flow->is_nested[node];
    }
    for (size_t node = 0; node < flow->node_count; node++)
        estimator->nodes[node] =
            (struct node_facts){firsts[nodes[node].function], 0, flow->component_of[node],
                                flow->is_nested[node], recurs[nodes[node].function]};
    return NULL;
}

quern_error *unfold_estimate(const quern_profile *profile, size_t event, branch_list *branches)
{
    SCOPED(estimator_free)
    struct estimator estimator = {.branches = branches, .current = NO_INDEX, .component = NO_INDEX};
    struct flow *flow = &estimator.flow;
    TRY(flow_make(flow, profile, event));
    TRY(arena_new_indexes(&flow->arena, &estimator.first_entry, flow->components.count));
    TRY(arena_new_indexes(&flow->arena, &estimator.fitted_ids, profile->functions.count));
    TRY(gather_facts(&estimator));
    int128 total = 0;
    for (size_t node = 0; node < flow->node_count; node++)
        total += flow->supply[node];
    // Each share may run the whole depth of the graph, so a deep one gets fewer.
    size_t outlets = flow->outlets.count,
           finest = outlets < LARGE_GRAPH ? FINEST_RESOLUTION : FINEST_RESOLUTION / 4,
           resolution = MIN(MAX(64 * outlets / (flow->depth + 1), 16), finest);
    estimator.least_share = (int64_t)MIN(total / resolution + 1, INT64_MAX);
    TRY(grow_all(&estimator, event, (int64_t)MIN(total, INT64_MAX)));
    return add_negative_costs(&estimator, event);
}

quern_error *warn_of_estimate(struct warnings *warnings, const quern_profile *profile)
{
    return warn(warnings, 1,
                "the stacks are an estimate, since the profile holds only a call graph. Totals and "
                "self costs are exact unless you filter by stack%s",
                span_is(span_of(profile->origin.format), "callgrind")
                    ? ". Callgrind records stacks with --separate-callers=100"
                    : "");
}
