// Turns the samples and events of a speedscope file into stacks and costs.
#include "formats/speedscope/speedscope.h"

struct builder {
    struct document *document;
    struct speedscope *file;
    index_array stack_of_path; ///< NO_INDEX where a frame index is out of range.
    index_array open_frames;
};

static void builder_free(struct builder *builder)
{
    array_free(&builder->stack_of_path);
    array_free(&builder->open_frames);
}

static quern_error *descend(struct builder *builder, uint32_t index, uint32_t *stack)
{
    struct speedscope_frame *frame = &builder->file->frames.items[index];
    if (frame->location == NO_INDEX)
        TRY(document_location(builder->document, frame->function, frame->line, &frame->location));
    return tree_descend(&builder->document->profile->stacks.tree, stack, frame->location);
}

static quern_error *map_paths(struct builder *builder)
{
    const struct tree *paths = &builder->file->paths;
    TRY(array_resize(&builder->stack_of_path, tree_size(paths)));
    uint32_t *stacks = builder->stack_of_path.items;
    for (uint32_t node = 1; node < tree_size(paths); node++) {
        struct tree_node path = tree_at(paths, node);
        stacks[node] = path.key < builder->file->frames.count ? stacks[path.parent] : NO_INDEX;
        if (stacks[node] != NO_INDEX)
            TRY(descend(builder, path.key, &stacks[node]));
    }
    return NULL;
}

static quern_error *add_sample(struct builder *builder, const struct speedscope_profile *profile,
                               struct row row, struct span number)
{
    int64_t costs[MEASURES] = {[MEASURE_SAMPLES] = 1};
    if (row.stack == NO_INDEX)
        return error_damage("a frame index is out of range");
    if (!scaled_number(number, profile->scale, &costs[profile->measure]))
        return error_damage("this sample's weight is no number that fits 64 bits");
    if (costs[profile->measure] < 0)
        return error_damage("this sample's weight is negative");
    return document_add_costs(builder->document, row, costs, 0);
}

static quern_error *add_samples(struct builder *builder, const struct speedscope_profile *profile,
                                uint32_t labels)
{
    const struct speedscope_list *list = &profile->samples;
    struct span numbers = bytes_span(&list->numbers);
    size_t i = 0;
    for (; i < list->entries.count && numbers.size; i++) {
        struct speedscope_entry entry = list->entries.items[i];
        struct row row = {builder->stack_of_path.items[entry.target], labels};
        TRY(pull_error_at(&builder->document->pull, entry.place,
                          add_sample(builder, profile, row, span_take_until(&numbers, ','))));
    }
    if (profile->is_whole && (i < list->entries.count || numbers.size))
        return document_damage(builder->document, profile->place,
                               "this profile's samples and weights differ in number");
    return NULL;
}

/// Moves `*stack` in or out.
static quern_error *follow_event(struct builder *builder, struct speedscope_entry event,
                                 uint32_t *stack)
{
    index_array *open = &builder->open_frames;
    if (event.target >= builder->file->frames.count)
        return error_damage("a frame index is out of range");
    if (event.type == 'O') {
        TRY(array_push(open, event.target));
        return descend(builder, event.target, stack);
    }
    if (event.type != 'C')
        return error_damage("expected an event of the type O or C");
    if (!open->count || array_last(open) != event.target)
        return error_damage("this closes a frame that is not the innermost");
    open->count--;
    *stack = tree_at(&builder->document->profile->stacks.tree, *stack).parent;
    return NULL;
}

static quern_error *add_events(struct builder *builder, const struct speedscope_profile *profile,
                               uint32_t labels)
{
    struct document *document = builder->document;
    struct span numbers = bytes_span(&profile->events.numbers);
    struct row row = {TREE_ROOT, labels};
    int64_t before = INT64_MIN;
    for (size_t i = 0; i < profile->events.entries.count; i++) {
        struct speedscope_entry event = profile->events.entries.items[i];
        int64_t at, costs[MEASURES] = {0};
        if (!scaled_number(span_take_until(&numbers, ','), profile->scale, &at))
            return document_damage(document, event.place, "'at' is no number that fits 64 bits");
        if (at < before)
            return document_damage(document, event.place, "time goes back");
        if (row.stack != TREE_ROOT)
            TRY(time_between(before, at, &costs[profile->measure]));
        TRY(document_add_costs(document, row, costs, 0));
        TRY(pull_error_at(&document->pull, event.place, follow_event(builder, event, &row.stack)));
        before = at;
    }
    if (profile->is_whole && row.stack != TREE_ROOT)
        return document_damage(document, profile->place, "this profile ends with open frames");
    return NULL;
}

static quern_error *add_profile(struct builder *builder, const struct speedscope_profile *profile)
{
    quern_profile *into = builder->document->profile;
    uint32_t labels = 0;
    if (builder->document->reading->settings->keep_labels && profile->name) {
        struct label label;
        TRY(build_text_label(into, LABEL_THREAD_NAME, profile_text(into, profile->name), &label));
        TRY(build_label_set(into, &label, 1, &labels));
    }
    return (profile->is_evented ? add_events : add_samples)(builder, profile, labels);
}

/// A profile that was cut before its unit has numbers that mean nothing.
static bool is_usable(const struct speedscope_profile *profile)
{
    return profile->is_whole || profile->has_unit;
}

static quern_error *choose_events(struct document *document, const struct speedscope *file)
{
    for (size_t i = 0; i < file->profiles.count; i++) {
        const struct speedscope_profile *profile = &file->profiles.items[i];
        document->has[profile->measure] |= is_usable(profile);
        document->has[MEASURE_SAMPLES] |= is_usable(profile) && !profile->is_evented;
    }
    document->has[MEASURE_SAMPLES] |= !document->has[MEASURE_TIME] && !document->has[MEASURE_BYTES];
    return document_add_events(document);
}

quern_error *speedscope_build(struct document *document, struct speedscope *file)
{
    SCOPED(builder_free) struct builder builder = {.document = document, .file = file};
    document->profile->origin.format = "speedscope";
    TRY(choose_events(document, file));
    TRY(map_paths(&builder));
    quern_error *error = NULL;
    for (size_t i = 0; i < file->profiles.count && !error; i++)
        if (is_usable(&file->profiles.items[i]))
            error = add_profile(&builder, &file->profiles.items[i]);
    return reading_salvage(document->reading, error);
}
