#include "analysis/views/listing.h"

struct entry_order {
    const quern_profile *profile;
    struct span own_file;
};

static int compare_entries(const void *a, const void *b, void *context)
{
    const struct entry_order *by = context;
    const struct listing_entry *left = a, *right = b;
    if (left->site.address != right->site.address)
        return ORDER(left->site.address, right->site.address);
    if (left->site.file != right->site.file) {
        int order = span_equals(profile_text(by->profile, right->site.file), by->own_file) -
                    span_equals(profile_text(by->profile, left->site.file), by->own_file);
        return order ? order : profile_compare_text(by->profile, left->site.file, right->site.file);
    }
    if (left->site.line != right->site.line)
        return ORDER(left->site.line, right->site.line);
    if (left->kind != right->kind)
        return ORDER(left->kind, right->kind);
    if (left->function != right->function)
        return function_compare(by->profile, left->function, right->function);
    int order = ORDER(left->jump.target.address, right->jump.target.address);
    return order ? order : ORDER(left->jump.is_conditional, right->jump.is_conditional);
}

static quern_error *add_entry(struct listing *listing, struct listing_entry entry,
                              const int64_t *costs, size_t width, bool by_instruction)
{
    entry.site.address = by_instruction ? entry.site.address : 0;
    TRY(arena_new(&listing->arena, &entry.costs, width));
    if (costs)
        memcpy(entry.costs, costs, width * sizeof *costs);
    return array_push(&listing->entries, entry);
}

static quern_error *add_node(struct listing *listing, const quern_profile *profile, uint32_t node,
                             bool by_instruction)
{
    const struct graph *graph = &profile->graph;
    const struct node_records *records = &graph->records.items[node];
    size_t first = listing->entries.count;
    for (size_t i = 0; i < records->self.count; i++) {
        struct record_room room;
        struct self_cost self = node_self(graph, records, i, &room);
        TRY(add_entry(listing, (struct listing_entry){self.position, ENTRY_SELF, listing->function},
                      self.costs, graph->width, by_instruction));
    }
    for (size_t i = 0; i < records->arcs.count; i++) {
        struct arc arc = node_arc(graph, records, i);
        struct listing_entry entry = {
            arc.site, ENTRY_CALL, profile->nodes.items[arc.callee].function, .calls = arc.calls};
        TRY(add_entry(listing, entry, arc.costs, graph->width, by_instruction));
    }
    for (size_t i = 0; by_instruction && i < records->jumps.count; i++) {
        struct jump jump = node_jump(graph, records, i);
        struct listing_entry entry = {
            jump.site, ENTRY_JUMP, profile->nodes.items[jump.target_node].function, .jump = jump};
        TRY(add_entry(listing, entry, NULL, graph->width, true));
    }
    uint32_t own_file = profile->nodes.items[node].file;
    for (size_t i = first; i < listing->entries.count; i++)
        listing->entries.items[i].is_inlined =
            own_file && listing->entries.items[i].site.file != own_file;
    return NULL;
}

static quern_error *join_entries(struct listing_entry *sum, const struct listing_entry *entry,
                                 size_t width)
{
    sum->is_bound |= entry->is_bound;
    sum->is_base_bound |= entry->is_base_bound;
    if (!sum->base_costs)
        sum->base_costs = entry->base_costs;
    else if (entry->base_costs)
        TRY(costs_add(sum->base_costs, entry->base_costs, width));
    TRY(costs_add(sum->costs, entry->costs, width));
    TRY(cost_add(&sum->calls, entry->calls));
    TRY(cost_add(&sum->base_calls, entry->base_calls));
    TRY(cost_add(&sum->jump.taken, entry->jump.taken));
    return cost_add(&sum->jump.executed, entry->jump.executed);
}

quern_error *listing_add_up(struct listing *listing, const struct call_graph *calls)
{
    const struct breakdown_row *row = call_graph_row(calls, listing->function);
    struct entry_order *order = &(struct entry_order){calls->profile, row ? row->file : SPAN("")};
    struct listing_entry *entries = listing->entries.items;
    size_t kept = 0;
    sort_items(entries, listing->entries.count, sizeof *entries, compare_entries, order);
    for (size_t i = 0; i < listing->entries.count; i++) {
        if (!kept || compare_entries(&entries[kept - 1], &entries[i], order)) {
            entries[kept++] = entries[i];
            continue;
        }
        TRY(join_entries(&entries[kept - 1], &entries[i], event_count(order->profile)));
    }
    listing->entries.count = kept;
    return NULL;
}

/// Where calls nest, a site costs at most what its whole edge does, and just that if it is the
/// edge's only one.
static quern_error *limit_by_edges(struct listing *listing, const struct call_graph *calls)
{
    SCOPED_SET(uint32_t) callees = {0};
    SCOPED(array_free) index_array sites = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < listing->entries.count; i++) {
            struct listing_entry *entry = &listing->entries.items[i];
            struct edge_ends ends = {listing->function, entry->function};
            uint32_t edge = entry->kind == ENTRY_CALL ? set_find(&calls->ends, &ends) : NO_INDEX,
                     callee;
            if (edge == NO_INDEX ||
                !(calls->edges.items[edge].nests || calls->edges.items[edge].is_bound))
                continue;
            TRY(set_intern(&callees, &entry->function, &callee));
            TRY(array_resize(&sites, callees.count));
            sites.items[callee] += !pass;
            entry->is_bound = calls->edges.items[edge].is_bound || sites.items[callee] > 1;
            for (size_t event = 0; event < event_count(calls->profile); event++)
                entry->costs[event] = MIN(entry->costs[event], edge_costs(calls, edge)[event]);
        }
    }
    return NULL;
}

quern_error *listing_make(struct listing *listing, const struct call_graph *calls,
                          const struct buckets *nodes, uint32_t function, bool by_instruction)
{
    listing->function = function;
    if (!call_graph_row(calls, function))
        return NULL;
    for (uint32_t i = nodes->starts[function]; i < nodes->starts[function + 1]; i++)
        TRY(add_node(listing, calls->profile, nodes->members[i], by_instruction));
    TRY(listing_add_up(listing, calls));
    return limit_by_edges(listing, calls);
}

void listing_free(struct listing *listing)
{
    array_free(&listing->entries);
    arena_free(&listing->arena);
}

quern_error *nodes_by_function(const quern_profile *profile, struct arena *arena,
                               struct buckets *nodes)
{
    uint32_t *functions;
    TRY(arena_new(arena, &functions, profile->nodes.count));
    for (size_t node = 0; node < profile->nodes.count; node++)
        functions[node] = profile->nodes.items[node].function;
    return buckets_fill(nodes, arena, profile->functions.count, functions, profile->nodes.count);
}
