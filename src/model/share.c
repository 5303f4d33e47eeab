#include "model/share.h"

#include "model/remap.h"

#define FORGET(member) memset(&(member), 0, sizeof(member))

void profile_forget_tables(quern_profile *profile)
{
    FORGET(profile->strings);
    FORGET(profile->label_sets);
    FORGET(profile->chains);
    FORGET(profile->functions);
    FORGET(profile->mappings);
    FORGET(profile->origin.descriptions);
    profile->borrows_tables = false;
}

void profile_forget_graph(quern_profile *profile)
{
    profile->graph = (struct graph){.detail = profile->graph.detail, .width = profile->graph.width};
    FORGET(profile->nodes);
    FORGET(profile->inclusive);
    FORGET(profile->calls);
    FORGET(profile->is_bound);
    profile->borrows_graph = false;
}

quern_error *profile_share(quern_profile *part, const quern_profile *whole)
{
    *part = *whole;
    part->borrows_tables = true;
    part->borrows_graph = part->stacks.is_borrowed = true;
    // The shape that the whole lacks is the part's own to fill.
    if (whole->shape != SHAPE_GRAPH)
        profile_forget_graph(part);
    if (whole->shape != SHAPE_STACKS)
        FORGET(part->stacks);

    FORGET(part->warnings);
    FORGET(part->events);
    FORGET(part->formulas);
    FORGET(part->totals);
    FORGET(part->unfiltered_totals);
    FORGET(part->is_absent);
    TRY(array_append(&part->events, &whole->events));
    TRY(array_append(&part->formulas, &whole->formulas));
    TRY(array_append(&part->totals, &whole->totals));
    TRY(array_append(&part->unfiltered_totals, &whole->unfiltered_totals));
    return array_append(&part->is_absent, &whole->is_absent);
}

static quern_error *copy_pool(struct pool *into, const struct pool *from)
{
    for (uint32_t i = 1, id; i < pool_count(from); i++)
        TRY(pool_intern(into, pool_get(from, i), &id));
    return NULL;
}

quern_error *profile_own_tables(quern_profile *profile)
{
    if (!profile->borrows_tables)
        return NULL;
    const quern_profile lent = *profile;
    profile_forget_tables(profile);
    TRY(copy_pool(&profile->strings, &lent.strings));
    TRY(copy_pool(&profile->label_sets, &lent.label_sets));
    TRY(copy_pool(&profile->chains, &lent.chains));
    TRY(array_append(&profile->functions, &lent.functions));
    TRY(mappings_copy(&profile->mappings, &lent.mappings));
    return array_append(&profile->origin.descriptions, &lent.origin.descriptions);
}

static quern_error *own_graph(quern_profile *profile)
{
    const quern_profile lent = *profile;
    struct graph *graph = &profile->graph;
    profile_forget_graph(profile);
    TRY(array_append(&profile->nodes, &lent.nodes));
    TRY(array_append(&profile->inclusive, &lent.inclusive));
    TRY(array_append(&profile->calls, &lent.calls));
    TRY(array_append(&profile->is_bound, &lent.is_bound));
    TRY(array_append(&graph->self, &lent.graph.self));
    TRY(array_resize(&graph->records, graph_node_count(&lent.graph)));
    for (size_t node = 0; node < graph_node_count(graph); node++)
        TRY(node_records_add(graph, &graph->records.items[node], &lent.graph.records.items[node]));
    return NULL;
}

static quern_error *own_stacks(quern_profile *profile)
{
    const struct stacks lent = profile_take_stacks(profile);
    struct stacks *stacks = &profile->stacks;
    TRY(array_append(&stacks->locations, &lent.locations));
    TRY(array_append(&stacks->tree.branches, &lent.tree.branches));
    TRY(array_append(&stacks->rows, &lent.rows));
    TRY(array_append(&stacks->costs, &lent.costs));
    TRY(array_append(&stacks->calls, &lent.calls));
    TRY(array_resize(&stacks->durations, lent.durations.count));
    for (size_t row = 0; row < lent.durations.count; row++)
        TRY(array_append(&stacks->durations.items[row], &lent.durations.items[row]));
    timeline_start_like(&stacks->timeline, &lent.timeline);
    return timeline_merge(&stacks->timeline, &lent.timeline, event_count(profile), NULL);
}

quern_error *profile_share_timeless(quern_profile *part, const quern_profile *whole)
{
    TRY(profile_share(part, whole));
    profile_drop_timeline(part);
    return NULL;
}

quern_error *profile_share_sum(quern_profile *part, const quern_profile *whole)
{
    const struct stacks *stacks = &whole->stacks;
    SCOPED_ARRAY(bool) has_costs = {0};
    TRY(profile_share_timeless(part, whole));
    if (!stacks->timeline.is_of_heap && !stacks->timeline.lacks_lines)
        return NULL;
    for (size_t row = 0; row < stacks->rows.count; row++)
        TRY(array_push(&has_costs, stacks->calls.items[row] ||
                                       !costs_are_zero(row_costs(whole, row), event_count(whole))));
    if (!has_costs.count || !memchr(has_costs.items, 0, has_costs.count))
        return NULL;
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(part);
    TRY(stacks_remap(part, &old, &(struct remap){.keeps_row = has_costs.items}));
    return profile_mark_absent(part);
}

void profile_drop_timeline(quern_profile *profile)
{
    if (profile->stacks.is_borrowed)
        FORGET(profile->stacks.timeline);
    timeline_free(&profile->stacks.timeline);
}

quern_error *profile_own_costs(quern_profile *profile)
{
    if (profile->borrows_graph)
        TRY(own_graph(profile));
    return profile->stacks.is_borrowed ? own_stacks(profile) : NULL;
}

quern_error *profile_copy(quern_profile *into, const quern_profile *from)
{
    TRY(profile_share(into, from));
    TRY(profile_own_tables(into));
    return profile_own_costs(into);
}
