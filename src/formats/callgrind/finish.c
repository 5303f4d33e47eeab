// Nodes are read under the names that the file gives them. Once all are known, their suffixes are
// split off and their callees resolved, which maps each to a node of the profile. Inclusive costs
// then come from the graph, except where a file that quern wrote states them.
#include "formats/callgrind/reader.h"
#include "model/builder.h"
#include "model/events.h"
#include "model/inclusive.h"

quern_error *reader_function(struct reader *reader, uint32_t node, struct split_name name,
                             uint32_t *function)
{
    struct raw_node raw = reader->nodes.items[node];
    if (!name.base)
        TRY(build_text(reader->profile, pool_get(&reader->names, raw.name), &name.base));
    // Cachegrind's fl= is the file of the code, so an inlining function appears under many.
    bool is_named_alone = reader->dialect == DIALECT_CACHEGRIND || name.is_unfiled;
    return build_function(reader->profile,
                          (struct function){name.base, is_named_alone ? 0 : raw.file, raw.object},
                          function);
}

static quern_error *split_names(struct reader *reader, struct split_name *names)
{
    if (reader->dialect == DIALECT_VALGRIND && !reader->reading->settings->raw_names)
        return split_suffixes(reader, names);
    for (size_t node = 0; reader->dialect == DIALECT_QUERN && node < reader->nodes.count; node++)
        if (reader->nodes.items[node].variant)
            names[node] = reader->splits.items[reader->nodes.items[node].variant - 1];
    return NULL;
}

static bool is_kept(const struct reader *reader, size_t node)
{
    // Some producers define all their ids first, in blocks without lines.
    unsigned uses =
        NODE_HAS_LINES | NODE_IS_CALLED | (reader->dialect == DIALECT_QUERN ? NODE_HAS_BLOCK : 0);
    return reader->uses.items[node] & uses &&
           !(reader->nodes.items[node].follows_fault && reader->dialect == DIALECT_CACHEGRIND);
}

static quern_error *map_nodes(struct reader *reader, struct arena *arena, uint32_t **node_map)
{
    quern_profile *profile = reader->profile;
    size_t count = reader->nodes.count;
    struct split_name *names;
    uint32_t *meant;
    TRY(arena_new(arena, &names, count));
    TRY(arena_new(arena, &meant, count));
    TRY(arena_new_indexes(arena, node_map, count));
    TRY(split_names(reader, names));
    TRY(resolve_callees(reader, meant));
    TRY(build_room_for_nodes(profile, count));
    for (uint32_t i = 0; i < count; i++) {
        if (meant[i] != i || !is_kept(reader, i))
            continue;
        struct raw_node raw = reader->nodes.items[i];
        struct node node = {
            .level = MAX(names[i].level, 1),
            .chain = names[i].chain,
            .labels = raw.labels,
            .file = reader->dialect == DIALECT_CACHEGRIND ? raw.variant
                    : names[i].has_code_file              ? names[i].code_file
                                                          : raw.file,
            .is_inlined = names[i].is_inlined,
        };
        TRY(reader_function(reader, i, names[i], &node.function));
        // The graph gets its nodes when it is moved.
        TRY(dense_set_intern(&profile->nodes, &node, &(*node_map)[i]));
    }
    for (uint32_t i = 0; i < count; i++)
        (*node_map)[i] = (*node_map)[meant[i]];
    return NULL;
}

static quern_error *store_inclusive(struct reader *reader, const uint32_t *node_map,
                                    struct arena *arena)
{
    quern_profile *profile = reader->profile;
    size_t width = event_count(profile);
    struct group_costs sums;
    TRY(graph_function_costs(profile, arena, &sums));
    // After damage the stated inclusive costs hold costs that were lost.
    for (size_t i = 0; i < reader->stated.count && !profile->origin.is_salvaged; i++) {
        size_t function = profile->nodes.items[node_map[reader->stated.items[i].node]].function;
        sums.calls[function] = reader->stated.items[i].calls;
        sums.is_bound[function] = reader->stated.items[i].is_bound;
        memcpy(sums.inclusive + function * width,
               cost_row(&reader->stated_costs, reader->totals.count, i), width * sizeof(int64_t));
    }
    return profile_store_inclusive(profile, &sums);
}

/// Leaves only the names of the events whose costs were not kept.
static quern_error *drop_unread_events(quern_profile *profile)
{
    SCOPED(array_free) byte_array names = {0};
    for (size_t i = 1; i < profile->events.count + profile->formulas.count; i++) {
        uint32_t name = i < profile->events.count
                            ? profile->events.items[i].name
                            : profile->formulas.items[i - profile->events.count].name;
        TRY(bytes_append(&names, profile_text(profile, name)));
        TRY(array_push(&names, ' '));
    }
    TRY(build_text(profile, bytes_span(&names), &profile->origin.unread_events));
    profile->formulas.count = 0;
    return events_arrange(profile, (uint32_t[]){0}, 1);
}

/// Valgrind charges the use of a cache line when it is evicted, and by then the calls that led to
/// it have returned. The little that reaches an arc is no inclusive cost.
static void mark_cache_use(quern_profile *profile)
{
    static const char *const names[] = {"AcCost1", "SpLoss1", "AcCost2", "SpLoss2"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t event = event_find(profile, span_of(names[i]));
        if (event == NO_INDEX)
            continue;
        profile->events.items[event].is_self_only = true;
        graph_clear_arc_costs(&profile->graph, event);
    }
}

quern_error *reader_finish(struct reader *reader)
{
    quern_profile *profile = reader->profile;
    struct origin *origin = &profile->origin;
    apply_long_names(reader);
    origin->format = reader->dialect == DIALECT_CACHEGRIND ? "cachegrind" : "callgrind";
    // pprof knows no call counts, and writes 0 on every arc.
    bool has_only_zeros =
        reader->dialect == DIALECT_GENERIC && reader->has_arcs && !reader->has_counted_call;
    origin->counts_calls =
        reader->dialect != DIALECT_CACHEGRIND && !reader->counts_no_calls && !has_only_zeros;
    TRY(xdebug_warn_of_fibers(reader));
    if (reader->dialect == DIALECT_XDEBUG && !reader->xdebug.is_broken)
        return xdebug_build_stacks(reader);

    SCOPED_ARENA(scratch);
    uint32_t *node_map;
    if (reader->graph.width < event_count(profile))
        TRY(drop_unread_events(profile));
    profile->shape = SHAPE_GRAPH;
    TRY(graph_compact(&reader->graph));
    TRY(map_nodes(reader, &scratch, &node_map));
    TRY(graph_move(&profile->graph, &reader->graph, node_map, NULL));
    TRY(graph_compact(&profile->graph));
    mark_cache_use(profile);
    TRY(profile_sum_totals(profile));
    origin->has_full_chains = graph_has_full_chains(profile);
    TRY(store_inclusive(reader, node_map, &scratch));
    return apply_comments(reader);
}
