// Both sides start from one guess, the mean of their two estimates, and each is fitted back to its
// own inclusive costs. So they differ only where those do.
#include "analysis/views/shared_estimate.h"

#include "analysis/estimate/fit.h"

enum { MOST_FITTED = 1000, PRECISION = 100000 };

struct call {
    uint32_t caller, callee; ///< A root's caller is NO_INDEX.
};

struct side_fit {
    struct stack_tree *tree;
    enum side_id side;
    const double *guesses; ///< By node.
    SET(struct call) calls;
    struct fit fit;
    struct arena arena;
};

static void side_fit_free(struct side_fit *state)
{
    set_free(&state->calls);
    fit_free(&state->fit);
    arena_free(&state->arena);
}

static int64_t *self_of(struct stack_tree *tree, size_t node, enum side_id side)
{
    return &tree->selves[side].items[node];
}

static struct call call_of(const struct stack_tree *tree, size_t node)
{
    const struct stack_node *nodes = tree->nodes.items;
    return (struct call){nodes[node].parent ? nodes[nodes[node].parent].function : NO_INDEX,
                         nodes[node].function};
}

/// The estimate leaves out calls that only go round in a cycle.
static quern_error *add_arcs(struct side_fit *state, const struct comparison *comparison,
                             size_t event)
{
    const quern_profile *profile = comparison->sides[state->side];
    for (size_t node = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = graph_visit(&profile->graph, node);
        for (uint32_t i = 0, id; i < records->arcs.count; i++) {
            struct arc arc = node_arc(&profile->graph, records, i);
            struct call call = {
                comparison_function(comparison, state->side, profile->nodes.items[node].function),
                comparison_function(comparison, state->side,
                                    profile->nodes.items[arc.callee].function)};
            if (arc.costs[event] > 0)
                TRY(set_intern(&state->calls, &call, &id));
        }
    }
    return NULL;
}

/// Takes the calls, the self costs and the inclusive costs from the side's own estimate.
static quern_error *read_own_estimate(struct side_fit *state, size_t function_count)
{
    struct stack_tree *tree = state->tree;
    struct fit *fit = &state->fit;
    uint32_t *functions;
    int64_t *totals;
    bool *is_nested;
    TRY(arena_new(&state->arena, &totals, tree->nodes.count));
    TRY(arena_new_indexes(&state->arena, &functions, tree->nodes.count));
    TRY(array_resize(&fit->group_totals, function_count));
    TRY(array_resize(&fit->targets, function_count));
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        functions[node] = tree->nodes.items[node].function;
        TRY(array_push(&fit->stacks.branches,
                       (struct tree_node){tree->nodes.items[node].parent, functions[node]}));
    }
    TRY(tree_find_nested(&fit->stacks, functions, function_count, &state->arena, &is_nested));
    for (uint32_t node = (uint32_t)tree->nodes.count, id; --node;) {
        int64_t self = MAX(*self_of(tree, node, state->side), 0);
        struct call call = call_of(tree, node);
        TRY(cost_add(&totals[node], self));
        TRY(cost_add(&totals[tree->nodes.items[node].parent], totals[node]));
        TRY(cost_add(&fit->group_totals.items[functions[node]], self));
        if (!is_nested[node])
            TRY(cost_add(&fit->targets.items[functions[node]].inclusive, totals[node]));
        if (totals[node])
            TRY(set_intern(&state->calls, &call, &id));
    }
    fit->tolerance = (double)totals[0] / PRECISION;
    return NULL;
}

static quern_error *fit_side(struct side_fit *state)
{
    struct stack_tree *tree = state->tree;
    struct fit *fit = &state->fit;
    bool *is_possible;
    TRY(arena_new(&state->arena, &is_possible, tree->nodes.count));
    is_possible[0] = true;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        struct call call = call_of(tree, node);
        is_possible[node] = is_possible[tree->nodes.items[node].parent] &&
                            set_find(&state->calls, &call) != NO_INDEX;
        if (is_possible[node] && state->guesses[node] > 0 && *self_of(tree, node, state->side) >= 0)
            TRY(array_push(&fit->shares,
                           (struct fit_share){node, call.callee, state->guesses[node]}));
    }
    fit->most_functions = MOST_FITTED;
    TRY(fit_run(fit));
    for (size_t i = 0; i < fit->shares.count; i++)
        *self_of(tree, fit->shares.items[i].stack, state->side) = fit->shares.items[i].cost;
    return NULL;
}

/// A stack's share of its function's self cost, added over both sides.
static quern_error *make_guesses(struct stack_tree *tree, size_t function_count,
                                 struct arena *arena, double **guesses)
{
    TRY(arena_new(arena, guesses, tree->nodes.count));
    for (enum side_id side = BASE; side <= NEW; side++) {
        double *sums;
        TRY(arena_new(arena, &sums, function_count));
        for (size_t node = 1; node < tree->nodes.count; node++)
            sums[tree->nodes.items[node].function] += (double)MAX(*self_of(tree, node, side), 0);
        for (size_t node = 1; node < tree->nodes.count; node++)
            if (*self_of(tree, node, side) > 0)
                (*guesses)[node] +=
                    (double)*self_of(tree, node, side) / sums[tree->nodes.items[node].function];
    }
    return NULL;
}

quern_error *share_estimate(struct stack_tree *tree, const struct comparison *comparison,
                            size_t event)
{
    SCOPED_ARENA(scratch);
    size_t function_count = comparison->sides[NEW]->functions.count;
    double *guesses;
    TRY(make_guesses(tree, function_count, &scratch, &guesses));
    for (enum side_id side = BASE; side <= NEW; side++) {
        SCOPED(side_fit_free) struct side_fit state = {tree, side, guesses};
        TRY(add_arcs(&state, comparison, event));
        TRY(read_own_estimate(&state, function_count));
        TRY(fit_side(&state));
    }
    return NULL;
}
