#include "analysis/estimate/unfold.h"
#include "analysis/transform/reshape.h"
#include "base/number.h"
#include "model/builder.h"

/// Where a node stands in dealing its lines out to its branches.
struct dealing {
    uint32_t next_line;
    int64_t dealt; ///< Of that line.
};

struct converter {
    quern_profile *profile;
    const branch_list *branches;
    uint32_t *stack_of; ///< By branch, with NO_INDEX until it is needed.
    index_array way;
};

static void converter_free(struct converter *converter)
{
    array_free(&converter->way);
}

static struct location node_location(const quern_profile *profile, uint32_t id)
{
    struct node node = profile->nodes.items[id];
    enum frame_type type = node.is_inlined ? FRAME_INLINED : FRAME_PLAIN;
    return (struct location){.function = node.function, .file = node.file, .type = type};
}

/// Adds costs and calls to a branch's own frame, at `position` unless that is NULL.
static quern_error *add_sample(struct converter *converter, uint32_t branch,
                               const struct position *position, struct sample sample)
{
    quern_profile *profile = converter->profile;
    const struct branch *branches = converter->branches->items;
    uint32_t above = branches[branch].parent;
    for (; above != NO_INDEX && converter->stack_of[above] == NO_INDEX;
         above = branches[above].parent)
        TRY(array_push(&converter->way, above));
    sample.stack = above == NO_INDEX ? TREE_ROOT : converter->stack_of[above];
    sample.labels = profile->nodes.items[branches[branch].node].labels;
    while (converter->way.count) {
        uint32_t step = converter->way.items[--converter->way.count];
        TRY(build_frame(profile, node_location(profile, branches[step].node), &sample.stack));
        converter->stack_of[step] = sample.stack;
    }
    struct location location = node_location(profile, branches[branch].node);
    if (position) {
        location.file = position->file;
        location.line = position->line;
        location.address = position->address;
    }
    TRY(build_frame(profile, location, &sample.stack));
    return build_sample(profile, &sample, NULL);
}

static quern_error *add_whole_nodes(struct converter *converter, struct arena *arena)
{
    quern_profile *profile = converter->profile;
    const struct graph *graph = &profile->graph;
    int64_t *calls;
    TRY(arena_new(arena, &calls, profile->nodes.count));
    for (size_t node = 0; node < profile->nodes.count; node++) {
        for (size_t i = 0; i < graph->records.items[node].arcs.count; i++) {
            struct arc arc = node_arc(graph, &graph->records.items[node], i);
            TRY(cost_add(&calls[arc.callee], arc.calls));
        }
    }
    for (uint32_t branch = 0; branch < converter->branches->count; branch++) {
        uint32_t node = converter->branches->items[branch].node;
        const struct node_records *records = &graph->records.items[node];
        TRY(add_sample(
            converter, branch, NULL,
            (struct sample){.costs = records->self.count ? NULL : graph_self(graph, node),
                            .calls = calls[node]}));
        for (size_t i = 0; i < records->self.count; i++) {
            struct record_room room;
            struct self_cost self = node_self(graph, records, i, &room);
            TRY(add_sample(converter, branch, &self.position,
                           (struct sample){.costs = self.costs}));
        }
    }
    return NULL;
}

/// Gives a branch its self cost from its node's lines, so that those stay exact too. The node's
/// last branch takes all that remains, negative lines included.
static quern_error *deal_lines(struct converter *converter, uint32_t branch, size_t event,
                               struct dealing *dealing, bool is_last)
{
    quern_profile *profile = converter->profile;
    const struct node_records *records =
        &profile->graph.records.items[converter->branches->items[branch].node];
    int128 wanted = converter->branches->items[branch].self;
    int64_t part = (int64_t)wanted;
    struct sample sample = {
        .costs = &part, .events = &(uint32_t){(uint32_t)event}, .event_count = 1};
    if (!records->self.count)
        return add_sample(converter, branch, NULL, sample);
    while (dealing->next_line < records->self.count && (wanted > 0 || is_last)) {
        struct record_room room;
        struct self_cost line = node_self(&profile->graph, records, dealing->next_line, &room);
        int64_t left = line.costs[event] - dealing->dealt;
        part = is_last ? left : (int64_t)MIN(left, wanted);
        if (part)
            TRY(add_sample(converter, branch, &line.position, sample));
        wanted -= part;
        *dealing = part == left ? (struct dealing){dealing->next_line + 1, 0}
                                : (struct dealing){dealing->next_line, dealing->dealt + part};
    }
    return NULL;
}

static quern_error *add_estimate(struct converter *converter, size_t event, struct arena *arena)
{
    const branch_list *branches = converter->branches;
    struct dealing *dealings;
    uint32_t *last_branch;
    TRY(arena_new(arena, &dealings, converter->profile->nodes.count));
    TRY(arena_new(arena, &last_branch, converter->profile->nodes.count));
    for (uint32_t branch = 0; branch < branches->count; branch++)
        if (branches->items[branch].self)
            last_branch[branches->items[branch].node] = branch;
    for (uint32_t branch = 0; branch < branches->count; branch++) {
        uint32_t node = branches->items[branch].node;
        if (branches->items[branch].self)
            TRY(deal_lines(converter, branch, event, &dealings[node], last_branch[node] == branch));
    }
    return NULL;
}

static quern_error *unfold(quern_profile *profile, size_t event)
{
    SCOPED_ARENA(scratch);
    SCOPED(array_free) branch_list branches = {0};
    SCOPED(converter_free) struct converter converter = {profile, &branches};
    bool is_exact = profile->origin.has_full_chains;
    TRY((is_exact ? unfold_chains : unfold_estimate)(profile, event, &branches));
    TRY(arena_new_indexes(&scratch, &converter.stack_of, branches.count));
    return is_exact ? add_whole_nodes(&converter, &scratch)
                    : add_estimate(&converter, event, &scratch);
}

quern_error *profile_to_stacks(quern_profile *profile)
{
    if (profile->shape != SHAPE_GRAPH)
        return NULL;
    bool is_exact = profile->origin.has_full_chains;
    for (size_t event = 0; event < (is_exact ? 1 : event_count(profile)); event++)
        TRY(unfold(profile, event));
    for (size_t i = 0; i < profile->nodes.count; i++) {
        struct node node = profile->nodes.items[i];
        profile->origin.has_code_files |= node.file != profile->functions.items[node.function].file;
    }
    profile_clear_graph(profile);
    profile->shape = SHAPE_STACKS;
    profile->origin.is_estimate |= !is_exact;
    profile->origin.counts_calls &= is_exact;
    return is_exact ? NULL : warn_of_estimate(&profile->warnings, profile);
}
