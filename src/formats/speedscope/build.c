// Turns the samples and events of a speedscope file into stacks and costs.
#include "formats/speedscope/speedscope.h"

struct open_frame {
    uint32_t frame;
    int64_t since;
};

struct builder {
    struct document *document;
    struct speedscope *file;
    index_array stack_of_path; ///< NO_INDEX where a frame index is out of range.
    ARRAY(struct open_frame) open_frames;
    int128 now; ///< Where the next sample lies.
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
    TRY(document_add_sample(builder->document, row, costs, builder->now));
    builder->now += costs[MEASURE_TIME];
    return NULL;
}

/// 0 where it is absent or no number.
static int64_t bound_of(const struct document *document, const struct speedscope_profile *profile,
                        uint32_t word)
{
    int64_t time;
    return scaled_number(pool_get(&document->words, word), profile->scale, &time) ? time : 0;
}

static quern_error *add_samples(struct builder *builder, const struct speedscope_profile *profile,
                                uint32_t labels)
{
    const struct speedscope_list *list = &profile->samples;
    struct span numbers = bytes_span(&list->numbers);
    size_t i = 0;
    builder->now = bound_of(builder->document, profile, profile->start);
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

/// Moves the row's stack in or out.
static quern_error *follow_event(struct builder *builder, enum measure measure,
                                 struct speedscope_entry event, int64_t at, struct row *row)
{
    struct document *document = builder->document;
    if (event.target >= builder->file->frames.count)
        return error_damage("a frame index is out of range");
    if (event.type == 'O') {
        TRY(array_push(&builder->open_frames, (struct open_frame){event.target, at}));
        TRY(descend(builder, event.target, &row->stack));
        return document_add_span(document, *row, measure, at, at, true);
    }
    if (event.type != 'C')
        return error_damage("expected an event of the type O or C");
    if (!builder->open_frames.count || array_last(&builder->open_frames).frame != event.target)
        return error_damage("this closes a frame that is not the innermost");
    int64_t since = builder->open_frames.items[--builder->open_frames.count].since;
    if (measure == MEASURE_TIME)
        TRY(document_add_duration(document, *row, since, at));
    row->stack = tree_at(&document->profile->stacks.tree, row->stack).parent;
    return NULL;
}

static quern_error *add_events(struct builder *builder, const struct speedscope_profile *profile,
                               uint32_t labels)
{
    struct document *document = builder->document;
    struct span numbers = bytes_span(&profile->events.numbers);
    struct row row = {TREE_ROOT, labels};
    int64_t before = INT64_MIN;
    document->has_spans |= profile->measure == MEASURE_TIME;
    for (size_t i = 0; i < profile->events.entries.count; i++) {
        struct speedscope_entry event = profile->events.entries.items[i];
        int64_t at;
        if (!scaled_number(span_take_until(&numbers, ','), profile->scale, &at))
            return document_damage(document, event.place, "'at' is no number that fits 64 bits");
        if (at < before)
            return document_damage(document, event.place, "time goes back");
        TRY(document_add_span(document, row, profile->measure, before, at, false));
        TRY(pull_error_at(&document->pull, event.place,
                          follow_event(builder, profile->measure, event, at, &row)));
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
    return (profile->is_whole || profile->has_unit) && !profile->is_left_out;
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

/// Damage stops it silently, and is reported when the profile is added.
static void reach_end(const struct document *document, const struct speedscope_profile *profile)
{
    struct clock *clock = document->reading->clock;
    struct span numbers =
        bytes_span(profile->is_evented ? &profile->events.numbers : &profile->samples.numbers);
    int128 time = bound_of(document, profile, profile->start);
    int64_t number;
    if (profile->end)
        clock_reach(clock, bound_of(document, profile, profile->end));
    while (numbers.size && scaled_number(span_take_until(&numbers, ','), profile->scale, &number)) {
        time = profile->is_evented ? number : time + number;
        clock_reach(clock, time);
    }
}

/// Only a profile in a unit of time has time. Where that is required, the others are left out.
static quern_error *begin_clock(struct document *document, struct speedscope *file)
{
    struct clock *clock = document->reading->clock;
    int64_t start = INT64_MAX;
    size_t timed = 0;
    for (size_t i = 0; i < file->profiles.count; i++) {
        struct speedscope_profile *profile = &file->profiles.items[i];
        if (!is_usable(profile) || profile->measure != MEASURE_TIME)
            continue;
        timed++;
        start = MIN(start, bound_of(document, profile, profile->start));
        reach_end(document, profile);
    }
    size_t others = file->profiles.count - timed;
    if (!timed || (others && !time_is_required(clock->settings)))
        return clock_stop(clock, "this speedscope file has no profile in a unit of time");
    for (size_t i = 0; i < file->profiles.count; i++)
        file->profiles.items[i].is_left_out = file->profiles.items[i].measure != MEASURE_TIME;
    TRY(warn(&document->profile->warnings, others, "%s: left out a profile whose unit is no time",
             document->reading->input->name));
    return clock_begin(clock, start, NANOSECONDS_PER_SECOND);
}

quern_error *speedscope_build(struct document *document, struct speedscope *file)
{
    SCOPED(builder_free) struct builder builder = {.document = document, .file = file};
    document->profile->origin.format = "speedscope";
    if (clock_is_wanted(document->reading->clock))
        TRY(begin_clock(document, file));
    TRY(choose_events(document, file));
    TRY(map_paths(&builder));
    quern_error *error = NULL;
    for (size_t i = 0; i < file->profiles.count && !error; i++)
        if (is_usable(&file->profiles.items[i]))
            error = add_profile(&builder, &file->profiles.items[i]);
    return reading_salvage(document->reading, error);
}
