// Two profiles number their strings, functions and nodes differently. So each table of the source
// is interned in the target, strings first, which gives a map from old ids to new ones for the
// tables that follow. The costs then move through those maps. Renaming changes the strings on the
// way, and functions that become equal are joined by the interning.
#include "model/sum.h"

#include "model/builder.h"
#include "model/derived.h"
#include "model/events.h"
#include "model/inclusive.h"
#include "model/match_events.h"
#include "model/remap.h"

/// Where each id of `from` lies in `into`.
struct translation {
    quern_profile *into, *from;
    struct arena arena;
    uint32_t *texts, *names, *files; ///< Strings: as they are, as function names, as file names.
    uint32_t *functions, *label_sets, *mappings;
};

static void translation_free(struct translation *translation)
{
    arena_free(&translation->arena);
}

static quern_error *translate_strings(struct translation *map, struct renamer renamer,
                                      uint32_t **ids)
{
    size_t count = pool_count(&map->from->strings);
    TRY(arena_new(&map->arena, ids, count));
    for (uint32_t id = 1; id < count; id++) {
        struct span text = profile_text(map->from, id);
        if (renamer.rename)
            TRY(renamer.rename(renamer.context, text, &text));
        TRY(build_text(map->into, text, &(*ids)[id]));
    }
    return NULL;
}

static quern_error *translate_functions(struct translation *map)
{
    TRY(arena_new(&map->arena, &map->functions, map->from->functions.count));
    for (size_t i = 0; i < map->from->functions.count; i++) {
        struct function old = map->from->functions.items[i];
        struct function function = {map->names[old.name], map->files[old.file],
                                    map->files[old.object]};
        if (!function.name)
            TRY(build_text(map->into, SPAN("???"), &function.name));
        TRY(build_function(map->into, function, &map->functions[i]));
    }
    return NULL;
}

static quern_error *translate_label_sets(struct translation *map)
{
    SCOPED_ARRAY(struct label) labels = {0};
    size_t count = pool_count(&map->from->label_sets);
    TRY(arena_new(&map->arena, &map->label_sets, count));
    for (uint32_t id = 1; id < count; id++) {
        struct label_set set = profile_labels(map->from, id);
        labels.count = 0;
        for (size_t i = 0; i < set.count; i++) {
            struct label label = set.labels[i];
            label.key = map->texts[label.key];
            label.text = map->texts[label.text];
            label.unit = map->texts[label.unit];
            TRY(array_push(&labels, label));
        }
        TRY(build_label_set(map->into, labels.items, labels.count, &map->label_sets[id]));
    }
    return NULL;
}

static quern_error *translate_chains(struct translation *map, uint32_t **ids)
{
    SCOPED(array_free) index_array names = {0};
    size_t count = pool_count(&map->from->chains);
    TRY(arena_new(&map->arena, ids, count));
    for (uint32_t id = 1; id < count; id++) {
        struct chain chain = profile_chain(map->from, id);
        names.count = 0;
        for (size_t i = 0; i < chain.count; i++)
            TRY(array_push(&names, map->names[chain.names[i]]));
        TRY(build_chain(map->into, (struct chain){names.items, names.count}, &(*ids)[id]));
    }
    return NULL;
}

static quern_error *move_graph(struct translation *map)
{
    uint32_t *chains, *nodes;
    TRY(translate_chains(map, &chains));
    TRY(arena_new(&map->arena, &nodes, map->from->nodes.count));
    for (size_t i = 0; i < map->from->nodes.count; i++) {
        struct node old = map->from->nodes.items[i];
        struct node node = {map->functions[old.function],
                            old.level,
                            chains[old.chain],
                            map->label_sets[old.labels],
                            map->files[old.file],
                            old.is_inlined};
        TRY(build_node(map->into, node, &nodes[i]));
    }
    return graph_move(&map->into->graph, &map->from->graph, nodes, map->files);
}

/// As Massif does, which leaves out small callers of any name.
static bool bounds_all_functions(const quern_profile *profile)
{
    return profile->origin.bound != BOUND_UPPER && profile->is_bound.count &&
           !memchr(profile->is_bound.items, 0, profile->is_bound.count);
}

static quern_error *add_inclusive(const struct translation *map, bool bounds_all)
{
    quern_profile *into = map->into;
    const quern_profile *from = map->from;
    size_t width = event_count(into);
    TRY(profile_size_inclusive(into));
    if (bounds_all)
        memset(into->is_bound.items, 1, into->is_bound.count);
    for (size_t function = 0; function < from->calls.count; function++) {
        into->is_bound.items[map->functions[function]] |= from->is_bound.items[function];
        TRY(cost_add(&into->calls.items[map->functions[function]], from->calls.items[function]));
        TRY(costs_add(cost_row(&into->inclusive, width, map->functions[function]),
                      cost_row(&from->inclusive, width, function), width));
    }
    return NULL;
}

static quern_error *translate_mappings(struct translation *map)
{
    const struct mappings *from = &map->from->mappings;
    TRY(arena_new(&map->arena, &map->mappings, from->list.count + 1));
    for (uint32_t id = 1; id <= from->list.count; id++) {
        struct mapping mapping = mapping_at(from, id);
        mapping.path = map->files[mapping.path];
        mapping.build_id = map->texts[mapping.build_id];
        TRY(build_mapping(map->into, mapping, &map->mappings[id]));
    }
    if (!map->into->mappings.main)
        map->into->mappings.main = map->mappings[from->main];
    return NULL;
}

/// The location still has its old function. A new name for that takes the place of all others.
static quern_error *translate_symbol(const struct translation *map, struct location *location)
{
    struct symbol symbol = symbol_at(&map->from->mappings, location->symbol);
    uint32_t name = map->from->functions.items[location->function].name;
    bool keeps_name = map->names[name] == map->texts[name];
    symbol.mapping = map->mappings[symbol.mapping];
    symbol.linker_name = keeps_name ? map->texts[symbol.linker_name] : 0;
    symbol.file = map->files[symbol.file];
    symbol.is_unknown &= keeps_name;
    return build_symbol(map->into, symbol, location);
}

static quern_error *move_stacks(struct translation *map, bool adds)
{
    struct stacks *stacks = &map->from->stacks;
    uint32_t *locations;
    TRY(translate_mappings(map));
    TRY(arena_new(&map->arena, &locations, stacks->locations.count));
    for (size_t i = 0; i < stacks->locations.count; i++) {
        struct location location = stacks->locations.items[i];
        if (location.symbol)
            TRY(translate_symbol(map, &location));
        location.function = map->functions[location.function];
        location.file = map->files[location.file];
        TRY(dense_set_intern(&map->into->stacks.locations, &location, &locations[i]));
    }
    for (size_t i = 0; i < stacks->timeline.async_spans.count; i++) {
        uint32_t *name = &stacks->timeline.async_spans.items[i].name;
        *name = map->texts[*name];
    }
    return stacks_remap(map->into, stacks,
                        &(struct remap){map->label_sets, locations, .adds = adds});
}

static void add_times(const struct translation *map)
{
    struct origin *into = &map->into->origin;
    const struct origin *from = &map->from->origin;
    if (!into->start_time || (from->start_time && from->start_time < into->start_time))
        into->start_time = from->start_time;
    if (__builtin_add_overflow(into->duration, from->duration, &into->duration))
        into->duration = INT64_MAX;

    struct sampling *known = &into->sampling,
                    other = {map->texts[from->sampling.event_name], map->texts[from->sampling.unit],
                             from->sampling.period};
    if (known->event_name == other.event_name && known->unit == other.unit)
        known->period = MAX(known->period, other.period);
    else if (!known->event_name && !known->period)
        *known = other;
}

static bool has_bounds(const quern_profile *profile)
{
    return profile->origin.bound != BOUND_UPPER ||
           (profile->is_bound.count && memchr(profile->is_bound.items, 1, profile->is_bound.count));
}

static enum bound bound_of_sum(const quern_profile *a, const quern_profile *b)
{
    if (a->origin.bound == b->origin.bound || !has_bounds(b))
        return a->origin.bound;
    return has_bounds(a) ? BOUND_ESTIMATE : b->origin.bound;
}

static quern_error *add_origin(const struct translation *map)
{
    struct origin *into = &map->into->origin;
    const struct origin *from = &map->from->origin;
    if (!into->format || !from->format || strcmp(into->format, from->format) != 0)
        into->format = NULL;
    if (!into->requiring_input)
        into->requiring_input = map->texts[from->requiring_input];
    add_times(map);
    into->inputs += from->inputs;
    into->parts += from->parts;
    into->modified = MAX(into->modified, from->modified);
    into->columns |= from->columns;
    into->counts_calls |= from->counts_calls;
    into->has_full_chains &= from->has_full_chains;
    into->is_estimate |= from->is_estimate;
    into->bound = bound_of_sum(map->into, map->from);
    into->is_salvaged |= from->is_salvaged;
    into->has_time_range |= from->has_time_range;
    into->has_filters |= from->has_filters;
    into->has_function_ids &= from->has_function_ids;
    into->has_code_files |= from->has_code_files;
    for (size_t i = 0; i < map->from->formulas.count; i++) {
        struct formula old = map->from->formulas.items[i];
        TRY(formula_add(map->into, (struct formula){map->texts[old.name], map->texts[old.long_name],
                                                    map->texts[old.text]}));
    }
    return NULL;
}

static quern_error *add_totals(quern_profile *into, const quern_profile *from)
{
    const cost_array *whole =
        from->unfiltered_totals.count ? &from->unfiltered_totals : &from->totals;
    if (from->unfiltered_totals.count && !into->unfiltered_totals.count)
        TRY(array_append(&into->unfiltered_totals, &into->totals));
    TRY(costs_add(into->unfiltered_totals.items, whole->items, into->unfiltered_totals.count));
    return costs_add(into->totals.items, from->totals.items, event_count(into));
}

quern_error *profile_add(quern_profile *into, quern_profile *from)
{
    TRY(warnings_add(&into->warnings, &from->warnings));
    if (from->shape == SHAPE_EMPTY)
        return NULL;
    if (into->shape == SHAPE_EMPTY) {
        quern_profile empty = *into;
        *into = *from;
        *from = empty;
        from->warnings = into->warnings;
        into->warnings = empty.warnings;
        return NULL;
    }
    TRY(profile_own_tables(into));
    TRY(profile_own_costs(into));
    TRY(profile_own_costs(from));
    TRY(match_events(into, from));
    TRY(add_totals(into, from));
    SCOPED(translation_free) struct translation map = {.into = into, .from = from};
    TRY(translate_strings(&map, (struct renamer){0}, &map.texts));
    map.names = map.files = map.texts;
    TRY(translate_functions(&map));
    TRY(translate_label_sets(&map));
    bool bounds_all = bounds_all_functions(into) || bounds_all_functions(from);
    TRY(add_origin(&map));
    if (into->shape == SHAPE_GRAPH)
        TRY(add_inclusive(&map, bounds_all));
    TRY(into->shape == SHAPE_GRAPH ? move_graph(&map) : move_stacks(&map, true));
    return into->is_absent.count || from->is_absent.count ? profile_mark_absent(into) : NULL;
}

/// The rule needs the graph as it was, where the joined functions are still apart.
static quern_error *regroup_inclusive(struct translation *map)
{
    uint32_t *group_of_node;
    TRY(arena_new(&map->arena, &group_of_node, map->from->nodes.count));
    for (size_t node = 0; node < map->from->nodes.count; node++)
        group_of_node[node] = map->functions[map->from->nodes.items[node].function];
    struct group_costs sums;
    TRY(graph_group_costs(map->from, group_of_node, map->into->functions.count, &map->arena,
                          &sums));
    return profile_store_inclusive(map->into, &sums);
}

/// Copies everything but the functions and their costs. Strings must have kept their ids.
static quern_error *copy_description(quern_profile *into, quern_profile *from)
{
    into->shape = from->shape;
    into->default_event = from->default_event;
    into->graph.detail = from->graph.detail;
    into->graph.width = from->graph.width;
    into->origin = from->origin;
    from->origin.descriptions = (index_array){0};
    TRY(array_append(&into->events, &from->events));
    TRY(array_append(&into->totals, &from->totals));
    TRY(array_append(&into->unfiltered_totals, &from->unfiltered_totals));
    TRY(array_append(&into->formulas, &from->formulas));
    return warnings_add(&into->warnings, &from->warnings);
}

static quern_error *move_renamed_stacks(struct translation *map)
{
    TRY(move_stacks(map, false));
    return map->from->is_absent.count ? profile_mark_absent(map->into) : NULL;
}

quern_error *profile_rename(quern_profile *profile, struct renamer functions, struct renamer files)
{
    if (profile->shape == SHAPE_EMPTY || (!functions.rename && !files.rename))
        return NULL;
    SCOPED(profile_clear) quern_profile old = *profile;
    *profile = (quern_profile){0};
    SCOPED(translation_free) struct translation map = {.into = profile, .from = &old};
    TRY(translate_strings(&map, (struct renamer){0}, &map.texts));
    TRY(copy_description(profile, &old));
    map.names = map.files = map.texts;
    if (functions.rename)
        TRY(translate_strings(&map, functions, &map.names));
    if (files.rename)
        TRY(translate_strings(&map, files, &map.files));
    TRY(translate_functions(&map));
    TRY(translate_label_sets(&map));
    if (profile->shape == SHAPE_STACKS)
        return move_renamed_stacks(&map);
    TRY(regroup_inclusive(&map));
    TRY(move_graph(&map));
    return graph_compact(&profile->graph);
}
