// Which functions a drawn graph shows. Each function that reaches the threshold gets a score, and
// the best are kept. For a whole program the score favours places where cost is spent, divides or
// comes together. Around a focus it is the lightest edge on the way from there.
#include "analysis/views/pruned_graph.h"

struct candidate {
    uint32_t function, distance; ///< From the focus.
    int128 score;
};

typedef ARRAY(struct candidate) candidate_list;

static int64_t inclusive_of(const struct pruned_graph *pruned, uint32_t function)
{
    return call_graph_row(pruned->whole, function)->inclusive[pruned->settings.event];
}

static bool reaches_threshold(const struct pruned_graph *pruned, uint32_t function)
{
    return reaches_share(inclusive_of(pruned, function),
                         pruned->whole->profile->totals.items[pruned->settings.event],
                         pruned->settings.threshold);
}

/// The cost of a function's edges on one side, but for the heaviest. A root's is all its cost.
static int64_t spread(const struct pruned_graph *pruned, uint32_t function,
                      enum direction direction)
{
    const struct buckets *edges = call_graph_edges(pruned->whole, direction);
    int64_t inclusive = weight_of(inclusive_of(pruned, function)), heaviest = 0;
    int128 sum = 0;
    for (uint32_t i = edges->starts[function]; i < edges->starts[function + 1]; i++) {
        if (edge_far_end(pruned->whole, edges->members[i], direction) != function) {
            int64_t weight =
                weight_of(edge_costs(pruned->whole, edges->members[i])[pruned->settings.event]);
            heaviest = MAX(heaviest, weight);
            sum += weight;
        }
    }
    return !sum && direction == TO_CALLERS ? inclusive : (int64_t)MIN(sum - heaviest, inclusive);
}

/// A function tells most where cost is spent, divides or comes together; a mere wrapper least.
static quern_error *list_whole_program(struct pruned_graph *pruned, candidate_list *candidates)
{
    const struct breakdown *functions = &pruned->whole->functions;
    for (size_t i = 0; i < functions->rows.count; i++) {
        uint32_t function = functions->rows.items[i].function;
        if (!reaches_threshold(pruned, function)) {
            pruned->below_threshold++;
            continue;
        }
        int128 self =
            weight_of(call_graph_row(pruned->whole, function)->self[pruned->settings.event]);
        int128 inclusive = weight_of(inclusive_of(pruned, function));
        int128 score = 256 * (2 * self + spread(pruned, function, TO_CALLEES)) +
                       64 * (int128)spread(pruned, function, TO_CALLERS) + inclusive;
        // Readers find their way from there.
        if (span_is(function_name(pruned->whole->profile, function), "main"))
            score += 1024 * inclusive;
        TRY(array_push(candidates, (struct candidate){function, 0, score}));
    }
    return NULL;
}

/// Breadth first. A score is the lightest edge on the way from the focus, so that whatever is
/// kept stays joined to it.
static quern_error *list_around_focus(struct pruned_graph *pruned, enum direction direction,
                                      candidate_list *candidates)
{
    const struct buckets *edges = call_graph_edges(pruned->whole, direction);
    SCOPED_ARENA(scratch);
    uint32_t *place_of;
    size_t next = candidates->count;
    TRY(arena_new_indexes(&scratch, &place_of, edges->count));
    for (size_t i = 0; i < pruned->settings.focus_count; i++) {
        place_of[pruned->settings.focus[i]] = (uint32_t)candidates->count;
        TRY(array_push(candidates,
                       (struct candidate){pruned->settings.focus[i], 0, (int128)INT64_MAX + 1}));
    }
    for (; next < candidates->count && candidates->items[next].distance < pruned->settings.depth;
         next++) {
        struct candidate near = candidates->items[next];
        for (uint32_t i = edges->starts[near.function]; i < edges->starts[near.function + 1]; i++) {
            uint32_t edge = edges->members[i],
                     function = edge_far_end(pruned->whole, edge, direction);
            int128 score =
                MIN(near.score, weight_of(edge_costs(pruned->whole, edge)[pruned->settings.event]));
            if (place_of[function] == NO_INDEX && reaches_threshold(pruned, function)) {
                place_of[function] = (uint32_t)candidates->count;
                TRY(array_push(candidates, (struct candidate){function, near.distance + 1, score}));
            } else if (place_of[function] != NO_INDEX &&
                       candidates->items[place_of[function]].distance > near.distance) {
                candidates->items[place_of[function]].score =
                    MAX(candidates->items[place_of[function]].score, score);
            }
        }
    }
    return NULL;
}

static int compare_candidates(const void *a, const void *b, void *profile)
{
    const struct candidate *left = a, *right = b;
    if (left->score != right->score)
        return ORDER(right->score, left->score);
    return left->distance != right->distance
               ? ORDER(left->distance, right->distance)
               : function_compare(profile, left->function, right->function);
}

static int compare_nodes(const void *a, const void *b, void *context)
{
    const struct pruned_graph *pruned = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order =
        ORDER(magnitude(inclusive_of(pruned, right)), magnitude(inclusive_of(pruned, left)));
    return order ? order : function_compare(pruned->whole->profile, left, right);
}

quern_error *prune_nodes(struct pruned_graph *pruned)
{
    const struct prune_settings *settings = &pruned->settings;
    SCOPED(array_free) candidate_list candidates = {0};
    if (settings->focus_count) {
        TRY(list_around_focus(pruned, TO_CALLERS, &candidates));
        TRY(list_around_focus(pruned, TO_CALLEES, &candidates));
    } else {
        TRY(list_whole_program(pruned, &candidates));
    }
    sort_items(candidates.items, candidates.count, sizeof *candidates.items, compare_candidates,
               pruned->whole->profile);

    SCOPED_ARENA(scratch);
    bool *is_seen;
    TRY(arena_new(&scratch, &is_seen, pruned->whole->profile->functions.count));
    for (size_t i = 0; i < candidates.count; i++) {
        uint32_t function = candidates.items[i].function;
        if (is_seen[function])
            continue;
        is_seen[function] = true;
        if (settings->max_nodes && pruned->nodes.count == settings->max_nodes)
            pruned->over_limit++;
        else
            TRY(array_push(&pruned->nodes, function));
    }
    sort_items(pruned->nodes.items, pruned->nodes.count, sizeof *pruned->nodes.items, compare_nodes,
               pruned);
    return NULL;
}
