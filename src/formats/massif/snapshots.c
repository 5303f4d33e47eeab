#include "formats/massif/snapshots.h"

quern_error *snapshots_start(struct snapshots *snapshots, bool counts_pages)
{
    snapshots->peak_event = counts_pages ? PEAK_PAGE_BYTES : PEAK_BYTES;
    snapshots->last_event = counts_pages ? INUSE_PAGE_BYTES : INUSE_BYTES;
    snapshots->whole_peak_size = -1;
    snapshots->traces->keeps_allocators = counts_pages;
    return traces_add_events(snapshots->traces,
                             ONE_EVENT(snapshots->peak_event) | ONE_EVENT(snapshots->last_event));
}

static quern_error *find_trace(struct traces *traces, const struct massif_tree *tree, size_t node,
                               uint32_t *trace)
{
    if (tree->is_cut)
        traces->reading->profile->origin.bound = BOUND_LOWER;
    for (*trace = TREE_ROOT; node; node = tree->nodes.items[node].parent)
        TRY(tree_descend(&traces->tree, trace, tree->nodes.items[node].site));
    return NULL;
}

quern_error *massif_add_tree(struct traces *traces, const struct massif_tree *tree,
                             enum memory_event event)
{
    int64_t costs[MEMORY_EVENTS] = {0};
    for (size_t node = 0; node < tree->nodes.count; node++) {
        uint32_t trace;
        costs[event] = tree->nodes.items[node].bytes;
        if (!costs[event])
            continue;
        TRY(find_trace(traces, tree, node, &trace));
        TRY(traces_add_costs(traces, trace, costs));
    }
    return NULL;
}

static quern_error *change_live_rows(struct snapshots *snapshots, int sign)
{
    for (size_t i = 0; i < snapshots->live.count; i++) {
        struct row_bytes live = snapshots->live.items[i];
        int64_t costs[] = {sign * live.bytes, sign * live.bytes};
        TRY(heap_change(&snapshots->changes, COUNT_OF(costs), live.row, costs));
    }
    return NULL;
}

static quern_error *change_to(struct snapshots *snapshots, const struct massif_tree *tree)
{
    TRY(change_live_rows(snapshots, -1));
    snapshots->live.count = 0;
    for (size_t node = 0; node < tree->nodes.count; node++) {
        struct row_bytes live = {.bytes = tree->nodes.items[node].bytes};
        uint32_t trace;
        if (!live.bytes)
            continue;
        TRY(find_trace(snapshots->traces, tree, node, &trace));
        TRY(traces_find_row(snapshots->traces, trace, &live.row));
        TRY(array_push(&snapshots->live, live));
    }
    return change_live_rows(snapshots, 1);
}

static quern_error *copy_snapshot(struct snapshot *into, const struct snapshot *from)
{
    into->state = from->state;
    into->tree.bytes = from->tree.bytes;
    into->tree.is_cut = from->tree.is_cut;
    into->tree.nodes.count = 0;
    return array_append(&into->tree.nodes, &from->tree.nodes);
}

quern_error *snapshots_add(struct snapshots *snapshots, const struct snapshot *snapshot)
{
    struct clock *clock = snapshots->traces->reading->clock;
    const struct heap_state *state = &snapshot->state;
    clock_reach(clock, state->time);
    if (!state->lacks_stacks) {
        snapshots->whole[snapshots->last_event] = snapshot->tree.bytes;
        if (state->size > snapshots->whole_peak_size)
            snapshots->whole[snapshots->peak_event] = snapshot->tree.bytes;
        snapshots->whole_peak_size = MAX(snapshots->whole_peak_size, state->size);
    }
    if (!clock_keeps(clock, state->time))
        return NULL;
    snapshots->largest = MAX(snapshots->largest, state->size);
    if (!state->lacks_stacks) {
        if (!snapshots->peak.tree.nodes.count || heap_is_higher(state, &snapshots->peak.state))
            TRY(copy_snapshot(&snapshots->peak, snapshot));
        TRY(copy_snapshot(&snapshots->last, snapshot));
    }
    if (!clock_keeps_timeline(clock))
        return NULL;
    if (!state->lacks_stacks)
        TRY(change_to(snapshots, &snapshot->tree));
    struct timeline *timeline = &clock->profile->stacks.timeline;
    TRY(heap_add_state(timeline, event_count(clock->profile), *state, &snapshots->changes));
    return traces_check_held(snapshots->traces,
                             array_bytes(&timeline->states) + 2 * array_bytes(&timeline->moments));
}

static quern_error *tell_of_peak(const struct snapshots *snapshots)
{
    const struct reading *reading = snapshots->traces->reading;
    const struct heap_state *peak = &snapshots->peak.state;
    struct warnings *warnings = &reading->profile->warnings;
    if (!snapshots->peak.tree.nodes.count)
        return note(warnings,
                    "%s: no snapshot in the time range has a tree; record with --detailed-freq=1",
                    reading->input->name);
    if (snapshots->largest - peak->size > peak->size / 100)
        TRY(note(warnings,
                 "%s: a snapshot without a tree has %s bytes, more than the largest tree; record "
                 "with --detailed-freq=1 to see what they are",
                 reading->input->name, numeral_grouped(snapshots->largest, 0).text));
    return build_description(
        reading->profile, "Beside the peak: %s bytes of the allocator's overhead, and %s of stacks",
        numeral_grouped(peak->overhead, 0).text, numeral_grouped(peak->stack_size, 0).text);
}

quern_error *snapshots_finish(struct snapshots *snapshots)
{
    TRY(massif_add_tree(snapshots->traces, &snapshots->peak.tree, snapshots->peak_event));
    TRY(massif_add_tree(snapshots->traces, &snapshots->last.tree, snapshots->last_event));
    TRY(tell_of_peak(snapshots));
    return traces_finish(snapshots->traces, snapshots->whole);
}

void snapshots_free(struct snapshots *snapshots)
{
    array_free(&snapshots->peak.tree.nodes);
    array_free(&snapshots->last.tree.nodes);
    array_free(&snapshots->live);
    heap_changes_free(&snapshots->changes);
}
