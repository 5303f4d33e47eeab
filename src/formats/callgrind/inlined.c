// Each record of a node moves to the innermost function at its address, and its cost is added to
// an arc for each step of inlining on the way there. So no function's inclusive cost changes, and
// an inlined function's is that of its instructions and of the calls among them.
#include "formats/callgrind/inlined.h"

#include "formats/symbolize.h"
#include "model/builder.h"
#include "model/inclusive.h"

struct splitter {
    quern_profile *profile;
    struct symbolizer symbolizer;
    struct graph old;
    SET(uint32_t) objects; ///< Their paths, in the order of the symbolizer's.
    code_frame_array frames;
    struct arena memory;
};

static void splitter_free(struct splitter *splitter)
{
    symbolizer_free(&splitter->symbolizer);
    graph_free(&splitter->old);
    set_free(&splitter->objects);
    array_free(&splitter->frames);
    arena_free(&splitter->memory);
}

static uint32_t path_of(const quern_profile *profile, size_t node)
{
    return profile->functions.items[profile->nodes.items[node].function].object;
}

static quern_error *want_addresses(struct splitter *splitter, size_t node)
{
    const struct graph *graph = &splitter->old;
    const struct node_records *records = &graph->records.items[node];
    uint32_t path = path_of(splitter->profile, node), id;
    struct span text = profile_text(splitter->profile, path);
    TRY(set_intern(&splitter->objects, &path, &id));
    if (id == splitter->symbolizer.objects.count)
        TRY(symbolizer_add(&splitter->symbolizer,
                           span_find(text, '/') ? OBJECT_BY_ADDRESS : OBJECT_NAMELESS, text.data,
                           "", &id));
    struct code_object *object = &splitter->symbolizer.objects.items[id];
    object->wishes.with_parameters = true;
    for (size_t i = 0; i < records->self.count; i++)
        TRY(array_push(&object->wanted, node_self_position(graph, records, i).address));
    for (size_t i = 0; i < records->arcs.count; i++)
        TRY(array_push(&object->wanted, node_arc(graph, records, i).site.address));
    for (size_t i = 0; i < records->jumps.count; i++)
        TRY(array_push(&object->wanted, node_jump(graph, records, i).site.address));
    return NULL;
}

static void forget_scopes(struct code_object *object)
{
    for (size_t i = 0; i < object->facts.sites.count; i++)
        object->facts.sites.items[i].scope = NO_INDEX;
}

/// Callgrind records no build id, but it does record lines. It reads the line table in its own
/// way, so that some differ even for the same binary; where most do, it was rebuilt.
static quern_error *compare_lines(struct splitter *splitter)
{
    const struct graph *graph = &splitter->old;
    struct code_object *objects = splitter->symbolizer.objects.items;
    int64_t *agreement;
    TRY(arena_new(&splitter->memory, &agreement, splitter->objects.count));
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        uint32_t path = path_of(splitter->profile, node), id = set_find(&splitter->objects, &path);
        for (size_t i = 0; i < graph->records.items[node].self.count; i++) {
            struct position position = node_self_position(graph, &graph->records.items[node], i);
            const struct code_site *site = code_site_at(&objects[id], position.address);
            if (!site->line || !position.line)
                continue;
            agreement[id] += site->line == position.line ? 1 : -1;
            // It also spells a path in its own way, and one file must not become two.
            if (site->line == position.line && site->file &&
                span_equals(span_base_name(pool_get(&objects[id].facts.strings, site->file)),
                            span_base_name(profile_text(splitter->profile, position.file))))
                splitter->symbolizer.texts.items[id][site->file] = position.file;
        }
    }
    for (size_t id = 0; id < splitter->objects.count; id++) {
        if (agreement[id] >= 0)
            continue;
        objects[id].state = BINARY_REBUILT;
        forget_scopes(&objects[id]);
    }
    return NULL;
}

/// quern may have written the file with its inlined functions in it. A function then has costs at
/// an address where it is the inlined one.
static bool is_split_already(const struct splitter *splitter)
{
    const quern_profile *profile = splitter->profile;
    const struct graph *graph = &splitter->old;
    if (!span_starts_with(profile_text(profile, profile->origin.creator), SPAN("quern")))
        return false;
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        uint32_t path = path_of(profile, node);
        const struct code_object *object =
            &splitter->symbolizer.objects.items[set_find(&splitter->objects, &path)];
        const struct code_scope *scopes = object->facts.scopes.items;
        for (size_t i = 0; i < graph->records.items[node].self.count; i++) {
            uint32_t inner = code_site_at(
                                 object,
                                 node_self_position(graph, &graph->records.items[node], i).address)
                                 ->scope,
                     host = inner;
            while (host != NO_INDEX && scopes[host].outer != NO_INDEX)
                host = scopes[host].outer;
            if (host != inner && scopes[host].name != scopes[inner].name &&
                span_equals(pool_get(&object->facts.strings, scopes[inner].name),
                            function_name(profile, profile->nodes.items[node].function)))
                return true;
        }
    }
    return false;
}

/// Moves `*node` to the innermost function at a position. `costs` may be NULL.
static quern_error *descend(struct splitter *splitter, struct position position,
                            const int64_t *costs, uint32_t *node)
{
    quern_profile *profile = splitter->profile;
    struct code_address address = {
        .wanted = position.address, .path = path_of(profile, *node), .shows_inlined = true};
    address.object = set_find(&splitter->objects, &address.path);
    TRY(symbolizer_frames(&splitter->symbolizer, &address, &splitter->frames));
    for (size_t i = splitter->frames.count - 1; i--;) {
        struct code_frame frame = splitter->frames.items[i];
        struct location call = splitter->frames.items[i + 1].location;
        struct node inlined = profile->nodes.items[*node];
        struct arc arc = {
            .site = {position.address, position.block, call.file, call.line},
            .target = {.file = frame.symbol.file, .line = frame.symbol.start_line},
            .costs = costs,
        };
        inlined.file = frame.function.file = frame.symbol.file;
        inlined.is_inlined = true;
        TRY(build_function(profile, frame.function, &inlined.function));
        TRY(build_node(profile, inlined, &arc.callee));
        if (costs && arc.callee != *node)
            TRY(node_add_arc(&profile->graph, &profile->graph.records.items[*node], &arc));
        *node = arc.callee;
    }
    return NULL;
}

static quern_error *split_node(struct splitter *splitter, uint32_t host)
{
    struct graph *graph = &splitter->profile->graph;
    const struct node_records *records = &splitter->old.records.items[host];
    for (size_t i = 0; i < records->self.count; i++) {
        struct record_room room;
        struct self_cost self = node_self(&splitter->old, records, i, &room);
        uint32_t node = host;
        TRY(descend(splitter, self.position, self.costs, &node));
        TRY(costs_add(graph_self(graph, node), self.costs, graph->width));
        TRY(node_add_self(graph, &graph->records.items[node], &self));
    }
    for (size_t i = 0; i < records->arcs.count; i++) {
        struct arc arc = node_arc(&splitter->old, records, i);
        uint32_t node = host;
        TRY(descend(splitter, arc.site, arc.costs, &node));
        TRY(node_add_arc(graph, &graph->records.items[node], &arc));
    }
    for (size_t i = 0; i < records->jumps.count && graph->detail == DETAIL_INSTRUCTIONS; i++) {
        struct jump jump = node_jump(&splitter->old, records, i);
        uint32_t node = host;
        TRY(descend(splitter, jump.site, NULL, &node));
        jump.target_node = jump.target_node == host ? node : jump.target_node;
        TRY(node_add_jump(graph, &graph->records.items[node], &jump));
    }
    return NULL;
}

/// Recursion levels are their hosts', and so tell nothing of how inlined functions nest.
static quern_error *add_inclusive_costs(struct splitter *splitter, size_t old_nodes)
{
    quern_profile *profile = splitter->profile;
    size_t width = event_count(profile);
    struct group_costs sums;
    TRY(profile_size_inclusive(profile));
    TRY(graph_costs_without_levels(profile, &splitter->memory, &sums));
    for (size_t node = old_nodes; node < profile->nodes.count; node++) {
        uint32_t function = profile->nodes.items[node].function;
        profile->is_bound.items[function] = sums.is_bound[function];
        memcpy(cost_row(&profile->inclusive, width, function), sums.inclusive + function * width,
               width * sizeof *sums.inclusive);
    }
    return NULL;
}

quern_error *graph_show_inlined(const struct reading *reading)
{
    quern_profile *profile = reading->profile;
    SCOPED(splitter_free) struct splitter splitter = {profile, {reading}, profile->graph};
    size_t count = profile->nodes.count;
    bool has_addresses = profile->origin.columns & COLUMN_ADDRESS;
    profile->graph = (struct graph){DETAIL_INSTRUCTIONS, splitter.old.width};
    for (size_t node = 0; node < count; node++)
        TRY(want_addresses(&splitter, node));
    for (size_t i = 0; i < splitter.objects.count && !has_addresses; i++)
        splitter.symbolizer.objects.items[i].kind = OBJECT_NAMELESS;
    TRY(warn(&profile->warnings, !has_addresses,
             "%s: --inline needs addresses; record with valgrind --tool=callgrind --dump-instr=yes",
             reading->input->name));
    TRY(symbolizer_look_up(&splitter.symbolizer));
    TRY(compare_lines(&splitter));
    for (size_t i = is_split_already(&splitter) ? splitter.objects.count : 0; i--;)
        forget_scopes(&splitter.symbolizer.objects.items[i]);
    if (has_addresses)
        TRY(symbolizer_warn(&splitter.symbolizer, "some inlined functions are not shown"));
    profile->graph.detail = reading->settings->detail;
    if (count)
        TRY(graph_reach_node(&profile->graph, (uint32_t)count - 1));
    for (uint32_t node = 0; node < count; node++)
        TRY(split_node(&splitter, node));
    TRY(graph_compact(&profile->graph));
    // The callers in the nodes' names leave the inlined ones out.
    if (profile->origin.has_full_chains && profile->nodes.count > count) {
        profile->origin.has_full_chains = false;
        TRY(note(&profile->warnings,
                 "with --inline, stacks are estimated even where they were recorded"));
    }
    return add_inclusive_costs(&splitter, count);
}
