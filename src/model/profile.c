#include "model/profile.h"

#include "model/share.h"

void stacks_free(struct stacks *stacks)
{
    if (stacks->is_borrowed)
        *stacks = (struct stacks){0};
    dense_set_free(&stacks->locations);
    tree_free(&stacks->tree);
    set_free(&stacks->rows);
    array_free(&stacks->row_of_stack);
    array_free(&stacks->costs);
    array_free(&stacks->calls);
    for (size_t row = 0; row < stacks->durations.count; row++)
        array_free(&stacks->durations.items[row]);
    array_free(&stacks->durations);
    timeline_free(&stacks->timeline);
}

void profile_clear_graph(quern_profile *profile)
{
    if (profile->borrows_graph)
        profile_forget_graph(profile);
    graph_free(&profile->graph);
    dense_set_free(&profile->nodes);

    array_free(&profile->calls);
    array_free(&profile->is_bound);
    array_free(&profile->inclusive);
}

void profile_clear(quern_profile *profile)
{
    if (profile->borrows_tables)
        profile_forget_tables(profile);
    pool_free(&profile->strings);
    pool_free(&profile->label_sets);
    pool_free(&profile->chains);
    array_free(&profile->is_absent);
    array_free(&profile->events);
    array_free(&profile->formulas);
    array_free(&profile->totals);
    array_free(&profile->unfiltered_totals);
    dense_set_free(&profile->functions);
    mappings_free(&profile->mappings);
    profile_clear_graph(profile);
    stacks_free(&profile->stacks);
    array_free(&profile->origin.descriptions);
    warnings_free(&profile->warnings);
    *profile = (quern_profile){0};
}

quern_error *profile_mark_absent(quern_profile *profile)
{
    TRY(array_resize(&profile->is_absent, profile->functions.count));
    bool *is_absent = profile->is_absent.items;
    memset(is_absent, true, profile->functions.count);
    for (size_t i = 0; i < profile->nodes.count; i++)
        is_absent[profile->nodes.items[i].function] = false;
    for (size_t i = 0; i < profile->stacks.locations.count; i++)
        is_absent[profile->stacks.locations.items[i].function] = false;
    return NULL;
}

int function_compare(const quern_profile *profile, uint32_t a, uint32_t b)
{
    struct function left = profile->functions.items[a], right = profile->functions.items[b];
    int order = profile_compare_text(profile, left.name, right.name);
    if (!order)
        order = profile_compare_text(profile, left.file, right.file);
    return order ? order : profile_compare_text(profile, left.object, right.object);
}

const char *bound_name(enum bound bound)
{
    static const char *const names[] = {"upper", "lower", "estimate"};
    return names[bound];
}

bool bound_named(struct span name, enum bound *bound)
{
    for (enum bound known = BOUND_UPPER; known <= BOUND_ESTIMATE; known++) {
        if (span_is(name, bound_name(known))) {
            *bound = known;
            return true;
        }
    }
    return false;
}

quern_error *profile_sum_totals(quern_profile *profile)
{
    size_t width = event_count(profile);
    const cost_array *self =
        profile->shape == SHAPE_GRAPH ? &profile->graph.self : &profile->stacks.costs;
    profile->totals.count = 0;
    TRY(array_resize(&profile->totals, width));
    for (size_t start = 0; start < self->count; start += width)
        TRY(costs_add(profile->totals.items, self->items + start, width));
    return NULL;
}

int label_compare(const void *a, const void *b, void *profile)
{
    const struct label *left = a, *right = b;
    int order = profile_compare_text(profile, left->key, right->key);
    if (!order)
        order = profile_compare_text(profile, left->text, right->text);
    if (!order)
        order = profile_compare_text(profile, left->unit, right->unit);
    if (!order)
        order = ORDER(left->is_number, right->is_number);
    return order ? order : ORDER(left->number, right->number);
}

int label_set_compare(const quern_profile *profile, uint32_t a, uint32_t b)
{
    struct label_set left = profile_labels(profile, a), right = profile_labels(profile, b);
    for (size_t i = 0; a != b && i < MIN(left.count, right.count); i++) {
        int order = label_compare(&left.labels[i], &right.labels[i], (void *)profile);
        if (order)
            return order;
    }
    return ORDER(left.count, right.count);
}

size_t profile_table_bytes(const quern_profile *profile)
{
    return pool_bytes(&profile->strings) + pool_bytes(&profile->label_sets) +
           dense_set_bytes(&profile->functions) + dense_set_bytes(&profile->stacks.locations);
}

size_t stacks_bytes(const struct stacks *stacks)
{
    return set_bytes(&stacks->tree.branches) + set_bytes(&stacks->rows) +
           array_bytes(&stacks->costs) + array_bytes(&stacks->calls);
}

size_t profile_bytes(const quern_profile *profile)
{
    return profile_table_bytes(profile) + stacks_bytes(&profile->stacks);
}

struct position location_position(const quern_profile *profile, const struct location *location)
{
    uint32_t file =
        location->file ? location->file : profile->functions.items[location->function].file;
    struct mapping mapping = location_mapping(profile, location);
    uint64_t address = !location->symbol   ? location->address
                       : mapping.is_linked ? mapping.linker_start + location->address
                                           : 0;
    return (struct position){.address = address, .file = file, .line = location->line};
}
