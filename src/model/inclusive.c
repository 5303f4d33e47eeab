// For a group g of nodes, with O its outermost nodes and C its strongly connected component:
//   U = self costs of O + arcs that leave O + arcs from outside C into g's other nodes
//   T = self costs of C + arcs that leave C
// The inclusive cost is U where C is g alone, and else min(U, T). Outgoing arcs are used since
// a thread's root can also be called. The last term of U is for signal handlers: they call a
// function that is already active, though not from inside it.
#include "model/inclusive.h"

#include "base/digraph.h"
#include "base/number.h"

struct grouping {
    const quern_profile *profile;
    const uint32_t *group_of; ///< By node.
    size_t group_count;
    const bool *is_nested; ///< By node: not in O. NULL if none is.
    bool knows_nesting;    ///< O never holds a node that runs inside another of O.

    uint32_t *callees;      ///< The group of each arc's callee, in order, and some spare items.
    uint32_t *component_of; ///< By group.
    size_t component_count;
    uint32_t *cycle_of; ///< By component: a number for those of several groups, else NO_INDEX.
    size_t cycle_count;
    int64_t *cycle_costs; ///< T, by cycle.
    bool *is_entry;       ///< By group: cost enters its component here.
};

quern_error *group_costs_new(struct group_costs *sums, struct arena *arena, size_t count,
                             size_t width)
{
    sums->count = count;
    TRY(arena_new(arena, &sums->self, count * width));
    TRY(arena_new(arena, &sums->inclusive, count * width));
    TRY(arena_new(arena, &sums->calls, count));
    return arena_new(arena, &sums->is_bound, count);
}

static quern_error *find_components(struct grouping *grouping, struct arena *arena)
{
    const struct graph *graph = &grouping->profile->graph;
    size_t arc_count = graph_arc_count(graph);
    SCOPED_ARENA(scratch);
    uint32_t *callers, *callees;
    TRY(arena_new(&scratch, &callers, arc_count));
    TRY(arena_new(arena, &callees, arc_count + PREFETCH_DISTANCE));
    grouping->callees = callees;
    size_t edge = 0;
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        const struct node_records *records = graph_visit(graph, node);
        for (size_t i = 0; i < records->arcs.count; i++, edge++) {
            callers[edge] = grouping->group_of[node];
            callees[edge] = grouping->group_of[node_callee(graph, records, i)];
        }
    }
    struct buckets edges;
    TRY(buckets_fill(&edges, &scratch, grouping->group_count, callers, arc_count));
    for (edge = 0; edge < arc_count; edge++)
        edges.members[edge] = callees[edges.members[edge]];
    return strong_components(&edges, arena, &grouping->component_of, &grouping->component_count);
}

static quern_error *number_cycles(struct grouping *grouping, struct arena *arena)
{
    uint32_t *sizes;
    TRY(arena_new(arena, &sizes, grouping->component_count));
    TRY(arena_new_indexes(arena, &grouping->cycle_of, grouping->component_count));
    for (size_t group = 0; group < grouping->group_count; group++)
        if (++sizes[grouping->component_of[group]] == 2)
            grouping->cycle_of[grouping->component_of[group]] = (uint32_t)grouping->cycle_count++;
    return arena_new(arena, &grouping->cycle_costs,
                     grouping->cycle_count * event_count(grouping->profile));
}

static bool is_outermost(const struct grouping *grouping, size_t node)
{
    return !grouping->is_nested || !grouping->is_nested[node];
}

/// Moves `*callees` past those of the node.
static quern_error *add_node(struct grouping *grouping, size_t node, const uint32_t **callees,
                             struct group_costs *sums)
{
    const struct graph *graph = &grouping->profile->graph;
    size_t width = graph->width, group = grouping->group_of[node];
    uint32_t component = grouping->component_of[group], cycle = grouping->cycle_of[component];
    int64_t *own = is_outermost(grouping, node) ? sums->inclusive + group * width : NULL;
    int64_t *whole = cycle == NO_INDEX ? NULL : grouping->cycle_costs + cycle * width;
    TRY(costs_add(sums->self + group * width, graph_self(graph, node), width));
    if (own)
        TRY(costs_add(own, graph_self(graph, node), width));
    if (whole)
        TRY(costs_add(whole, graph_self(graph, node), width));

    const struct node_records *records = graph_visit(graph, node);
    for (size_t i = 0; i < records->arcs.count; i++) {
        struct arc arc = node_arc(graph, records, i);
        prefetch(&sums->calls[(*callees)[PREFETCH_DISTANCE]]);
        prefetch(&grouping->component_of[(*callees)[PREFETCH_DISTANCE]]);
        size_t callee = *(*callees)++;
        bool enters_outermost = is_outermost(grouping, arc.callee);
        TRY(cost_add(&sums->calls[callee], arc.calls));
        if (own && (callee != group || !enters_outermost))
            TRY(costs_add(own, arc.costs, width));
        if (grouping->component_of[callee] == component)
            continue;
        grouping->is_entry[callee] = true;
        if (whole)
            TRY(costs_add(whole, arc.costs, width));
        if (!enters_outermost)
            TRY(costs_add(sums->inclusive + callee * width, arc.costs, width));
    }
    return NULL;
}

/// Cost also enters where a thread or the program starts: there more leaves a group than arcs
/// bring. Small surpluses are rounding.
static quern_error *mark_roots(struct grouping *grouping, struct arena *arena)
{
    const struct graph *graph = &grouping->profile->graph;
    const int64_t *totals = grouping->profile->totals.items;
    size_t event = 0; // The largest, where rounding matters least.
    for (size_t other = 1; other < graph->width; other++)
        event = magnitude(totals[other]) > magnitude(totals[event]) ? other : event;
    int128 *surplus;
    const uint32_t *callee = grouping->callees;
    TRY(arena_new(arena, &surplus, grouping->group_count));
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        const struct node_records *records = graph_visit(graph, node);
        surplus[grouping->group_of[node]] += graph_self(graph, node)[event];
        for (size_t i = 0; i < records->arcs.count; i++) {
            struct arc arc = node_arc(graph, records, i);
            surplus[grouping->group_of[node]] += arc.costs[event];
            prefetch(&surplus[callee[PREFETCH_DISTANCE]]);
            surplus[*callee++] -= arc.costs[event];
        }
    }
    // Some dialects cap the arcs of recursive calls, so that surpluses tell nothing there.
    bool *is_capped;
    TRY(arena_new(arena, &is_capped, grouping->cycle_count));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t group = 0; group < grouping->group_count; group++) {
            uint32_t cycle = grouping->cycle_of[grouping->component_of[group]];
            if (cycle == NO_INDEX)
                continue;
            int64_t rounding = grouping->cycle_costs[cycle * graph->width + event] / 1000;
            is_capped[cycle] |= grouping->is_nested && surplus[group] < -rounding;
            grouping->is_entry[group] |= pass && !is_capped[cycle] && surplus[group] > rounding;
        }
    }
    return NULL;
}

static quern_error *limit_by_cycles(const struct grouping *grouping, struct arena *arena,
                                    struct group_costs *sums)
{
    size_t width = event_count(grouping->profile);
    uint32_t *entries;
    TRY(arena_new(arena, &entries, grouping->component_count));
    for (size_t group = 0; group < grouping->group_count; group++)
        entries[grouping->component_of[group]] += grouping->is_entry[group];
    for (size_t group = 0; group < grouping->group_count; group++) {
        uint32_t component = grouping->component_of[group], cycle = grouping->cycle_of[component];
        if (cycle == NO_INDEX)
            continue;
        bool is_only_entry = grouping->is_entry[group] && entries[component] == 1;
        sums->is_bound[group] = !grouping->knows_nesting && !is_only_entry;
        int64_t *inclusive = sums->inclusive + group * width;
        for (size_t event = 0; event < width; event++)
            inclusive[event] = MIN(inclusive[event], grouping->cycle_costs[cycle * width + event]);
    }
    return NULL;
}

/// Real arcs miss balance by a few counts, which could take a root past the total.
static void limit_by_totals(const quern_profile *profile, struct group_costs *sums)
{
    const struct graph *graph = &profile->graph;
    size_t width = graph->width;
    int64_t limits[MAX_EVENTS];
    memcpy(limits, profile->totals.items, width * sizeof *limits);
    for (size_t node = 0; node < graph_node_count(graph); node++)
        for (size_t event = 0; event < width; event++)
            if (graph_self(graph, node)[event] < 0)
                limits[event] = INT64_MAX;
    for (size_t group = 0; group < sums->count; group++) {
        int64_t *inclusive = sums->inclusive + group * width;
        for (size_t event = 0; event < width; event++)
            inclusive[event] = MIN(inclusive[event], limits[event]);
    }
}

static quern_error *apply_rule(struct grouping *grouping, struct arena *arena,
                               struct group_costs *sums)
{
    const quern_profile *profile = grouping->profile;
    SCOPED_ARENA(scratch);
    TRY(group_costs_new(sums, arena, grouping->group_count, event_count(profile)));
    TRY(arena_new(&scratch, &grouping->is_entry, grouping->group_count));
    TRY(find_components(grouping, &scratch));
    TRY(number_cycles(grouping, &scratch));
    const uint32_t *callees = grouping->callees;
    for (size_t node = 0; node < graph_node_count(&profile->graph); node++)
        TRY(add_node(grouping, node, &callees, sums));
    if (!grouping->knows_nesting)
        TRY(mark_roots(grouping, &scratch));
    TRY(limit_by_cycles(grouping, &scratch, sums));
    limit_by_totals(profile, sums);
    return NULL;
}

static bool extends_chain(const quern_profile *profile, struct node caller, struct node callee)
{
    // Valgrind never repeats a name back to back.
    if (caller.function == callee.function && caller.chain == callee.chain)
        return true;
    struct chain outer = profile_chain(profile, caller.chain),
                 inner = profile_chain(profile, callee.chain);
    return inner.count == outer.count + 1 &&
           inner.names[0] == profile->functions.items[caller.function].name &&
           (!outer.count ||
            !memcmp(inner.names + 1, outer.names, outer.count * sizeof *outer.names));
}

bool graph_has_full_chains(const quern_profile *profile)
{
    const struct graph *graph = &profile->graph;
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        const struct node_records *records = graph_visit(graph, node);
        for (size_t i = 0; i < records->arcs.count; i++)
            if (!extends_chain(profile, profile->nodes.items[node],
                               profile->nodes.items[node_callee(graph, records, i)]))
                return false;
    }
    return true;
}

bool node_is_nested(const quern_profile *profile, struct node node)
{
    struct chain chain = profile_chain(profile, node.chain);
    for (size_t i = 0; i < chain.count; i++)
        if (chain.names[i] == profile->functions.items[node.function].name)
            return true;
    return node.level > 1;
}

quern_error *graph_function_costs(const quern_profile *profile, struct arena *arena,
                                  struct group_costs *sums)
{
    SCOPED_ARENA(scratch);
    uint32_t *function_of;
    bool *is_nested, has_levels = false;
    TRY(arena_new(&scratch, &function_of, profile->nodes.count));
    TRY(arena_new(&scratch, &is_nested, profile->nodes.count));
    for (size_t i = 0; i < profile->nodes.count; i++) {
        struct node node = profile->nodes.items[i];
        function_of[i] = node.function;
        is_nested[i] = node_is_nested(profile, node);
        has_levels |= node.level > 1;
    }
    struct grouping grouping = {
        .profile = profile,
        .group_of = function_of,
        .group_count = profile->functions.count,
        .is_nested = is_nested,
        .knows_nesting = has_levels || graph_has_full_chains(profile),
    };
    return apply_rule(&grouping, arena, sums);
}

quern_error *graph_costs_without_levels(const quern_profile *profile, struct arena *arena,
                                        struct group_costs *sums)
{
    uint32_t *function_of;
    TRY(arena_new(arena, &function_of, profile->nodes.count));
    for (size_t i = 0; i < profile->nodes.count; i++)
        function_of[i] = profile->nodes.items[i].function;
    return apply_rule(&(struct grouping){profile, function_of, profile->functions.count}, arena,
                      sums);
}

#define MANY (NO_INDEX - 1)

/// `*partner` becomes `other` if it is unset or that already, and else MANY.
static void pair_with(uint32_t *partner, uint32_t other)
{
    *partner = *partner == NO_INDEX || *partner == other ? other : MANY;
}

quern_error *graph_group_costs(const quern_profile *profile, const uint32_t *group_of_node,
                               size_t group_count, struct arena *arena, struct group_costs *sums)
{
    // Levels tell nothing about nesting within a group, so all its nodes count as outermost.
    struct grouping grouping = {
        .profile = profile, .group_of = group_of_node, .group_count = group_count};
    TRY(apply_rule(&grouping, arena, sums));

    SCOPED_ARENA(scratch);
    size_t width = event_count(profile);
    uint32_t *group_of_function, *function_of_group;
    int128 *member_sums;
    TRY(arena_new_indexes(&scratch, &group_of_function, profile->functions.count));
    TRY(arena_new_indexes(&scratch, &function_of_group, group_count));
    TRY(arena_new(&scratch, &member_sums, group_count * width));
    for (size_t node = 0; node < profile->nodes.count; node++)
        pair_with(&group_of_function[profile->nodes.items[node].function], group_of_node[node]);
    for (size_t node = 0; node < profile->nodes.count; node++) {
        uint32_t function = profile->nodes.items[node].function;
        pair_with(&function_of_group[group_of_node[node]],
                  group_of_function[function] == MANY ? MANY : function);
    }
    for (size_t group = 0; group < group_count; group++)
        sums->calls[group] = 0;
    for (size_t function = 0; function < profile->functions.count; function++) {
        size_t group = group_of_function[function];
        if (group >= MANY)
            continue;
        TRY(cost_add(&sums->calls[group], profile->calls.items[function]));
        for (size_t event = 0; event < width; event++)
            member_sums[group * width + event] +=
                MAX(cost_row(&profile->inclusive, width, function)[event], 0);
    }
    for (size_t group = 0; group < group_count; group++) {
        uint32_t function = function_of_group[group];
        int64_t *inclusive = sums->inclusive + group * width;
        if (function < MANY) {
            sums->calls[group] = profile->calls.items[function];
            sums->is_bound[group] = profile->is_bound.items[function];
            memcpy(inclusive, cost_row(&profile->inclusive, width, function),
                   width * sizeof *inclusive);
        } else if (sums->is_bound[group] || profile->origin.bound != BOUND_UPPER) {
            sums->is_bound[group] = true;
            for (size_t event = 0; event < width; event++)
                inclusive[event] =
                    (int64_t)MIN(inclusive[event], member_sums[group * width + event]);
        }
    }
    return NULL;
}

quern_error *profile_size_inclusive(quern_profile *profile)
{
    size_t count = profile->functions.count;
    TRY(array_resize(&profile->calls, count));
    TRY(array_resize(&profile->is_bound, count));
    return array_resize(&profile->inclusive, count * event_count(profile));
}

quern_error *profile_store_inclusive(quern_profile *profile, const struct group_costs *sums)
{
    size_t cells = sums->count * event_count(profile);
    TRY(profile_size_inclusive(profile));
    if (!cells)
        return NULL;
    memcpy(profile->calls.items, sums->calls, sums->count * sizeof *sums->calls);
    memcpy(profile->is_bound.items, sums->is_bound, sums->count * sizeof *sums->is_bound);
    memcpy(profile->inclusive.items, sums->inclusive, cells * sizeof *sums->inclusive);
    return NULL;
}

quern_error *profile_take_graph(quern_profile *profile, struct graph *from,
                                const uint32_t *node_map)
{
    SCOPED_ARENA(scratch);
    struct group_costs sums;
    TRY(graph_move(&profile->graph, from, node_map, NULL));
    TRY(graph_compact(&profile->graph));
    TRY(profile_sum_totals(profile));
    TRY(graph_function_costs(profile, &scratch, &sums));
    return profile_store_inclusive(profile, &sums);
}
