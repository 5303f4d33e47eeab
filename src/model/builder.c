#include "model/builder.h"

quern_error *build_function(quern_profile *profile, struct function function, uint32_t *id)
{
    TRY(profile_own_tables(profile));
    return dense_set_intern(&profile->functions, &function, id);
}

quern_error *build_named_function(quern_profile *profile, struct span name, uint32_t *id)
{
    struct function function = {0};
    TRY(build_text(profile, name, &function.name));
    return build_function(profile, function, id);
}

quern_error *build_nameless(quern_profile *profile, struct span object, uint32_t *name)
{
    SCOPED_ARENA(scratch);
    // Linux adds this to the path of a file that was removed while it was mapped.
    object.size -= span_ends_with(object, SPAN(" (deleted)")) ? strlen(" (deleted)") : 0;
    struct span text = object.size ? span_base_name(object) : SPAN("unknown");
    if (!span_starts_with(text, SPAN("[")) || !span_ends_with(text, SPAN("]")))
        TRY(arena_format(&scratch, &text, "[%.*s]", (int)text.size, text.data));
    return build_text(profile, text, name);
}

quern_error *build_description(quern_profile *profile, const char *format, ...)
{
    SCOPED_ARENA(scratch);
    struct span text;
    uint32_t id;
    if (profile->origin.descriptions.count >= MAX_DESCRIPTIONS)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = arena_format_list(&scratch, &text, format, arguments);
    va_end(arguments);
    TRY(error);
    TRY(build_text(profile, text, &id));
    return array_push(&profile->origin.descriptions, id);
}

quern_error *build_chain(quern_profile *profile, struct chain chain, uint32_t *id)
{
    TRY(profile_own_tables(profile));
    return pool_intern(&profile->chains,
                       (struct span){(const char *)chain.names, chain.count * sizeof *chain.names},
                       id);
}

quern_error *build_node(quern_profile *profile, struct node node, uint32_t *id)
{
    TRY(dense_set_intern(&profile->nodes, &node, id));
    return graph_reach_node(&profile->graph, *id);
}

quern_error *build_text_label(quern_profile *profile, const char *key, struct span text,
                              struct label *label)
{
    *label = (struct label){0};
    TRY(build_text(profile, span_of(key), &label->key));
    return build_text(profile, text, &label->text);
}

quern_error *build_label_set(quern_profile *profile, struct label *labels, size_t count,
                             uint32_t *id)
{
    TRY(profile_own_tables(profile));
    sort_items(labels, count, sizeof *labels, label_compare, profile);
    return pool_intern(&profile->label_sets,
                       (struct span){(const char *)labels, count * sizeof *labels}, id);
}

quern_error *build_mapping(quern_profile *profile, struct mapping mapping, uint32_t *id)
{
    TRY(profile_own_tables(profile));
    return mappings_add(&profile->mappings, mapping, id);
}

quern_error *build_symbol(quern_profile *profile, struct symbol symbol, struct location *location)
{
    uint32_t id;
    TRY(profile_own_tables(profile));
    TRY(mappings_add_symbol(&profile->mappings, symbol, &id));
    location->symbol = id & MAX_SYMBOLS;
    return NULL;
}

quern_error *build_location(quern_profile *profile, struct location location, uint32_t *id)
{
    if (location.line)
        profile->origin.columns |= COLUMN_LINE;
    if (profile->graph.detail < DETAIL_LINES)
        location = (struct location){.function = location.function, .type = location.type};
    else if (profile->graph.detail < DETAIL_INSTRUCTIONS && !location.symbol)
        location.address = 0;
    return dense_set_intern(&profile->stacks.locations, &location, id);
}

quern_error *build_frame(quern_profile *profile, struct location location, uint32_t *stack)
{
    uint32_t id;
    TRY(build_location(profile, location, &id));
    return tree_descend(&profile->stacks.tree, stack, id);
}

/// Sets `*id` to NO_INDEX if a stack has rows with different labels.
static quern_error *find_only_row(struct stacks *stacks, struct row row, uint32_t *id)
{
    index_array *row_of = &stacks->row_of_stack;
    if (row_of->count < tree_size(&stacks->tree))
        TRY(array_resize(row_of, tree_size(&stacks->tree) + 256));
    *id = NO_INDEX;
    for (; stacks->rows_by_stack < stacks->rows.count; stacks->rows_by_stack++) {
        uint32_t *known = &row_of->items[stacks->rows.items[stacks->rows_by_stack].stack];
        if (*known)
            return NULL;
        *known = (uint32_t)stacks->rows_by_stack + 1;
    }
    uint32_t known = row_of->items[row.stack];
    if (known) {
        *id = stacks->rows.items[known - 1].labels == row.labels ? known - 1 : NO_INDEX;
        return NULL;
    }
    *id = (uint32_t)stacks->rows.count;
    return array_push(&stacks->rows, row);
}

static quern_error *find_row(quern_profile *profile, const struct sample *sample, uint32_t *id)
{
    struct stacks *stacks = &profile->stacks;
    struct row row = {sample->stack, sample->labels};
    *id = NO_INDEX;
    if (!stacks->rows.index.slots)
        TRY(find_only_row(stacks, row, id));
    if (*id == NO_INDEX)
        TRY(set_intern(&stacks->rows, &row, id));
    if (*id < stacks->calls.count)
        return NULL;
    for (size_t event = 0; event < event_count(profile); event++)
        TRY(array_push(&stacks->costs, 0));
    return array_push(&stacks->calls, 0);
}

quern_error *build_sample(quern_profile *profile, const struct sample *sample, uint32_t *row)
{
    struct stacks *stacks = &profile->stacks;
    uint32_t id;
    TRY(find_row(profile, sample, &id));
    if (row)
        *row = id;
    TRY(sample_add_costs(sample, row_costs(profile, id), event_count(profile)));
    TRY(cost_add(&stacks->calls.items[id], sample->calls));
    if (!sample->durations)
        return NULL;
    TRY(array_resize(&stacks->durations, stacks->rows.count));
    return costs_move(&stacks->durations.items[id], sample->durations);
}

quern_error *build_room_for_nodes(quern_profile *profile, size_t count)
{
    TRY(profile_own_tables(profile));
    TRY(array_reserve(&profile->functions, count));
    TRY(array_reserve(&profile->nodes, count));
    TRY(array_reserve(&profile->graph.records, count));
    return array_reserve(&profile->graph.self, count * profile->graph.width);
}

quern_error *build_room_for_rows(quern_profile *profile, size_t count)
{
    struct stacks *stacks = &profile->stacks;
    TRY(array_reserve(&stacks->rows, count));
    TRY(array_reserve(&stacks->calls, count));
    return array_reserve(&stacks->costs, count * event_count(profile));
}

quern_error *build_duration(quern_profile *profile, struct row row, int64_t duration)
{
    struct stacks *stacks = &profile->stacks;
    uint32_t id;
    TRY(find_row(profile, &(struct sample){row.stack, row.labels}, &id));
    TRY(array_resize(&stacks->durations, stacks->rows.count));
    return array_push(&stacks->durations.items[id], duration);
}
