#include "analysis/transform/leading_frames.h"

#include "base/number.h"
#include "model/builder.h"
#include "model/inclusive.h"
#include "model/remap.h"
#include "model/threads.h"

/// The functions that a label set leads with, outermost first.
struct lead {
    uint32_t functions[3];
    size_t count;
};

static quern_error *find_lead(quern_profile *profile, struct leading_frames wanted, uint32_t labels,
                              struct lead *lead)
{
    SCOPED_ARENA(scratch);
    struct span names[3] = {0};
    if (wanted.cpus)
        TRY(label_text(profile, labels, LABEL_CPU, &scratch, &names[0]));
    if (names[0].size)
        TRY(arena_format(&scratch, &names[0], "[CPU-%s]", names[0].data));
    if (wanted.schedulers)
        TRY(label_text(profile, labels, LABEL_SCHEDULER, &scratch, &names[1]));
    if (names[1].size)
        TRY(arena_format(&scratch, &names[1], "[%s]", names[1].data));
    if (wanted.threads)
        TRY(thread_name(profile, labels, &scratch, &names[2]));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].size)
            TRY(build_named_function(profile, names[i], &lead->functions[lead->count++]));
    return NULL;
}

static quern_error *lead_stacks(quern_profile *profile, const struct lead *leads,
                                struct arena *arena)
{
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    uint32_t *roots;
    TRY(arena_new_indexes(arena, &roots, pool_count(&profile->label_sets)));
    for (size_t row = 0; row < old.rows.count; row++) {
        uint32_t labels = old.rows.items[row].labels;
        if (roots[labels] != NO_INDEX)
            continue;
        roots[labels] = TREE_ROOT;
        for (size_t i = 0; i < leads[labels].count; i++) {
            struct location frame = {.function = leads[labels].functions[i], .type = FRAME_LEADING};
            TRY(build_frame(profile, frame, &roots[labels]));
        }
    }
    return stacks_remap(profile, &old, &(struct remap){.roots = roots});
}

/// What leaves each node less what enters it, which is above 0 where a thread starts.
static quern_error *find_surpluses(const struct graph *graph, int64_t *surpluses)
{
    size_t width = graph->width;
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        const struct node_records *records = &graph->records.items[node];
        TRY(costs_add(surpluses + node * width, graph_self(graph, node), width));
        for (size_t i = 0; i < records->arcs.count; i++) {
            struct arc arc = node_arc(graph, records, i);
            TRY(costs_add(surpluses + node * width, arc.costs, width));
            for (int64_t *sum = surpluses + arc.callee * width, *end = sum + width; sum < end;
                 sum++)
                if (__builtin_sub_overflow(*sum, *arc.costs++, sum))
                    return error_overflow();
        }
    }
    return NULL;
}

/// A graph has only threads, and each becomes a node that calls the thread's roots.
static quern_error *lead_graph(quern_profile *profile, const struct lead *leads,
                               struct arena *arena)
{
    struct graph *graph = &profile->graph;
    size_t width = graph->width, count = profile->nodes.count;
    int64_t *surpluses;
    TRY(arena_new(arena, &surpluses, count * width));
    TRY(profile_own_costs(profile));
    TRY(find_surpluses(graph, surpluses));
    TRY(profile_size_inclusive(profile));
    for (uint32_t node = 0, caller; node < count; node++) {
        uint32_t labels = profile->nodes.items[node].labels;
        if (!leads[labels].count)
            continue;
        uint32_t function = leads[labels].functions[0];
        TRY(build_node(profile, (struct node){.function = function, .level = 1, .labels = labels},
                       &caller));
        TRY(costs_add(cost_row(&profile->inclusive, width, function), graph_self(graph, node),
                      width));
        if (surpluses[node * width] > 0)
            TRY(node_add_arc(graph, &graph->records.items[caller],
                             &(struct arc){.callee = node, .costs = surpluses + node * width}));
    }
    profile->origin.has_full_chains = graph_has_full_chains(profile);
    return graph_compact(graph);
}

quern_error *leading_frames_add(quern_profile *profile, struct leading_frames wanted)
{
    if (!wanted.cpus && !wanted.schedulers && !wanted.threads)
        return NULL;
    SCOPED_ARENA(scratch);
    struct lead *leads;
    bool has_any = false;
    TRY(arena_new(&scratch, &leads, pool_count(&profile->label_sets)));
    for (uint32_t labels = 1; labels < pool_count(&profile->label_sets); labels++) {
        TRY(find_lead(profile, wanted, labels, &leads[labels]));
        has_any |= leads[labels].count > 0;
    }
    if (!has_any && profile->origin.has_time_range && !profile->stacks.rows.count)
        return NULL;
    if (!has_any)
        return note(&profile->warnings,
                    "the profile does not record the threads, CPUs or policies that you asked for, "
                    "so --threads, --cpus and --sched change nothing");
    TRY((profile->shape == SHAPE_GRAPH ? lead_graph : lead_stacks)(profile, leads, &scratch));
    return profile->is_absent.count ? profile_mark_absent(profile) : NULL;
}
