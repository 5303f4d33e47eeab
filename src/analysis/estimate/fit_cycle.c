#include "analysis/estimate/fit.h"
#include "analysis/estimate/growth.h"
#include "model/events.h"

/// The functions of a cycle are fitted to a ten-thousandth of the total.
enum { MOST_FITTED = 200, PRECISION = 10000 };

struct outlet_key {
    uint32_t entry, node;
};

struct cycle_fit {
    const struct grown_cycle *cycle;
    struct fit fit;
    SET(struct outlet_key) groups;
    index_array entries; ///< By stack of the fit.
    ARRAY(int64_t *) results;
};

static void cycle_fit_free(struct cycle_fit *state)
{
    fit_free(&state->fit);
    set_free(&state->groups);
    array_free(&state->entries);
    array_free(&state->results);
}

/// A node lies either in the cycle, and stands for its self cost, or outside.
static quern_error *add_share(struct cycle_fit *state, uint32_t stack, uint32_t node, int64_t *cost)
{
    struct fit *fit = &state->fit;
    struct outlet_key key = {state->entries.items[stack], node};
    uint32_t group;
    if (!*cost)
        return NULL;
    TRY(set_intern(&state->groups, &key, &group));
    if (group == fit->group_totals.count)
        TRY(array_push(&fit->group_totals, 0));
    TRY(cost_add(&fit->group_totals.items[group], *cost));
    TRY(array_push(&state->results, cost));
    return array_push(&fit->shares, (struct fit_share){stack, group, (double)*cost});
}

static quern_error *add_member(struct cycle_fit *state, uint32_t member)
{
    const struct grown_cycle *cycle = state->cycle;
    const quern_profile *profile = cycle->flow->profile;
    struct branch *branch = &cycle->branches[member];
    uint32_t function = profile->nodes.items[branch->node].function, *id = &cycle->ids[function],
             *stack = &cycle->scratch[member];
    bool is_entry = cycle->growth[member].depth == 1;
    if (*id == NO_INDEX) {
        *id = (uint32_t)state->fit.targets.count;
        TRY(array_push(&state->fit.targets,
                       (struct fit_target){cost_row(&profile->inclusive, event_count(profile),
                                                    function)[cycle->event],
                                           profile->is_bound.items[function]}));
    }
    *stack = is_entry ? TREE_ROOT : cycle->scratch[branch->parent];
    TRY(array_push(&state->entries, is_entry ? member : state->entries.items[*stack]));
    // Two branches stay apart, though their functions are the same.
    TRY(array_push(&state->fit.stacks.branches, (struct tree_node){*stack, *id}));
    *stack = (uint32_t)state->fit.stacks.branches.count;
    return add_share(state, *stack, branch->node, &branch->self);
}

static uint32_t node_of_member(const struct grown_cycle *cycle, size_t place)
{
    return cycle->branches[cycle->members->items[MIN(place, cycle->members->count - 1)]].node;
}

/// What later members will need. They mostly have the entry of the last one.
static void prefetch_members(const struct cycle_fit *state, size_t place)
{
    const struct grown_cycle *cycle = state->cycle;
    const quern_profile *profile = cycle->flow->profile;
    uint32_t node = node_of_member(cycle, place + PREFETCH_DISTANCE / 2),
             function = profile->nodes.items[node].function;
    prefetch(&profile->nodes.items[node_of_member(cycle, place + PREFETCH_DISTANCE)]);
    prefetch(&cycle->ids[function]);
    prefetch(cost_row(&profile->inclusive, event_count(profile), function) + cycle->event);
    set_prefetch(&state->groups, (&(struct outlet_key){array_last(&state->entries), node}));
}

quern_error *fit_cycle(const struct grown_cycle *cycle)
{
    SCOPED(cycle_fit_free) struct cycle_fit state = {cycle};
    state.fit.most_functions = MOST_FITTED;
    state.fit.tolerance = (double)cycle->total / PRECISION;
    TRY(array_resize(&state.entries, 1));
    for (size_t i = 0; i < cycle->members->count; i++) {
        prefetch_members(&state, i);
        TRY(add_member(&state, cycle->members->items[i]));
    }
    for (size_t i = cycle->first_new; i < cycle->end; i++)
        if (cycle->growth[i].depth == 1)
            TRY(add_share(&state, cycle->scratch[cycle->branches[i].parent],
                          cycle->branches[i].node, &cycle->growth[i].weight));
    TRY(fit_run(&state.fit));
    for (size_t i = 0; i < state.results.count; i++)
        *state.results.items[i] = state.fit.shares.items[i].cost;
    return NULL;
}
