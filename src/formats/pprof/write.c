// Everything is numbered in an order that follows from the names, so equal sums give equal files.
#include <inttypes.h>

#include "base/digraph.h"
#include "base/number.h"
#include "formats/pprof/pprof.h"
#include "io/protobuf.h"
#include "model/events.h"

/// A location as pprof has it: a function has one file, so lines of others are dropped.
struct place {
    uint32_t function, line;
};

struct writer {
    const quern_profile *profile;
    struct output *output, message, inner;
    struct arena arena;
    struct pool strings;
    uint32_t *files; ///< By function.

    SET(uint32_t) objects;
    SET(struct place) places;
    struct tree tree; ///< Keyed by place.
    uint32_t *node_of_stack;
};

static void writer_free(struct writer *writer)
{
    output_discard(&writer->message);
    output_discard(&writer->inner);
    arena_free(&writer->arena);
    pool_free(&writer->strings);
    set_free(&writer->objects);
    set_free(&writer->places);
    tree_free(&writer->tree);
}

static void put_text(struct writer *writer, struct output *output, unsigned number,
                     struct span text)
{
    uint32_t index = 0;
    output->fault = error_first(output->fault, pool_intern(&writer->strings, text, &index));
    put_number(output, number, index);
}

static void put_string(struct writer *writer, struct output *output, unsigned number, uint32_t id)
{
    put_text(writer, output, number, profile_text(writer->profile, id));
}

static void write_types(struct writer *writer)
{
    const quern_profile *profile = writer->profile;
    for (size_t i = 0; i < event_count(profile); i++) {
        put_text(writer, &writer->message, TYPE_NAME, event_name(profile, i));
        put_text(writer, &writer->message, TYPE_UNIT, event_unit(profile, i));
        put_message(writer->output, PROFILE_SAMPLE_TYPE, &writer->message);
    }
    put_text(writer, writer->output, PROFILE_DEFAULT_TYPE,
             event_name(profile, profile->default_event));
    if (profile->origin.sampling.event_name) {
        put_string(writer, &writer->message, TYPE_NAME, profile->origin.sampling.event_name);
        put_string(writer, &writer->message, TYPE_UNIT, profile->origin.sampling.unit);
        put_message(writer->output, PROFILE_PERIOD_TYPE, &writer->message);
    }
    put_number(writer->output, PROFILE_PERIOD, (uint64_t)profile->origin.sampling.period);
}

static quern_error *write_units(struct writer *writer)
{
    const quern_profile *profile = writer->profile;
    for (size_t i = 0; i < event_count(profile); i++) {
        const struct event *event = &profile->events.items[i];
        uint32_t counter = event_find(profile, profile_text(profile, event->counted_by));
        struct span comment;
        TRY(arena_format(&writer->arena, &comment, UNIT_COMMENT "%zu %d %" PRIu64 " %" PRIu32,
                         i + 1, event->scale, event->frequency,
                         counter == NO_INDEX ? 0 : counter + 1));
        if (event->scale || event->frequency ||
            event->counted_by != pprof_usual_counter(profile, i))
            put_text(writer, writer->output, PROFILE_COMMENT, comment);
    }
    return NULL;
}

static int compare_locations(const void *a, const void *b, void *context)
{
    const quern_profile *profile = context;
    const struct location *left = &profile->stacks.locations.items[*(const uint32_t *)a],
                          *right = &profile->stacks.locations.items[*(const uint32_t *)b];
    int order = left->function == right->function
                    ? profile_compare_text(profile, left->file, right->file)
                    : function_compare(profile, left->function, right->function);
    return order ? order : ORDER(left->line, right->line);
}

/// Numbers the places in order, and merges the stacks by them.
static quern_error *find_places(struct writer *writer)
{
    const quern_profile *profile = writer->profile;
    size_t count = profile->stacks.locations.count;
    uint32_t *order, *place_of;
    TRY(arena_new(&writer->arena, &order, count));
    TRY(arena_new(&writer->arena, &place_of, count));
    TRY(arena_new(&writer->arena, &writer->files, profile->functions.count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    sort_items(order, count, sizeof *order, compare_locations, profile);
    for (size_t i = 0; i < count; i++) {
        struct location location = profile->stacks.locations.items[order[i]];
        uint32_t *file = &writer->files[location.function],
                 own = profile->functions.items[location.function].file;
        *file = own ? own : *file ? *file : location.file;
        struct place place = {location.function, location.file == *file ? location.line : 0};
        TRY(set_intern(&writer->places, &place, &place_of[order[i]]));
    }
    return tree_graft(&writer->tree, &profile->stacks.tree, place_of, &writer->arena,
                      &writer->node_of_stack);
}

static void write_mapping(struct writer *writer, uint32_t id, struct span file)
{
    put_number(&writer->message, FIELD_ID, id);
    put_text(writer, &writer->message, MAPPING_FILE, file);
    // Otherwise pprof looks for the binary, to symbolize it.
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED; flag++)
        put_number(&writer->message, flag, 1);
    put_message(writer->output, PROFILE_MAPPING, &writer->message);
}

static quern_error *write_places(struct writer *writer)
{
    struct output *message = &writer->message;
    for (uint32_t i = 0, functions = 0, mapping = NO_INDEX; i < writer->places.count; i++) {
        struct place place = writer->places.items[i];
        struct function function = writer->profile->functions.items[place.function];
        if (!i || place.function != writer->places.items[i - 1].function) {
            // With a system name too, pprof would cut the parameters off the name.
            put_number(message, FIELD_ID, ++functions);
            put_string(writer, message, FUNCTION_NAME, function.name);
            put_string(writer, message, FUNCTION_FILE, writer->files[place.function]);
            put_message(writer->output, PROFILE_FUNCTION, message);
        }
        if (function.object)
            TRY(set_intern(&writer->objects, &function.object, &mapping));
        put_number(message, FIELD_ID, i + 1);
        put_number(message, LOCATION_MAPPING, function.object ? mapping + 1 : 0);
        put_number(&writer->inner, LINE_FUNCTION, functions);
        put_number(&writer->inner, LINE_NUMBER, place.line);
        put_message(message, LOCATION_LINE, &writer->inner);
        put_message(writer->output, PROFILE_LOCATION, message);
    }
    for (uint32_t i = 0; i < writer->objects.count; i++)
        write_mapping(writer, i + 1, profile_text(writer->profile, writer->objects.items[i]));
    if (!writer->objects.count)
        write_mapping(writer, 1, SPAN("profile"));
    return NULL;
}

static void write_sample(struct writer *writer, uint32_t node, uint32_t labels,
                         const int64_t *costs)
{
    struct output *message = &writer->message, *inner = &writer->inner;
    for (; node != TREE_ROOT; node = tree_at(&writer->tree, node).parent)
        put_varint(inner, tree_at(&writer->tree, node).key + 1);
    put_message(message, SAMPLE_LOCATION, inner);
    for (size_t event = 0; event < event_count(writer->profile); event++)
        put_varint(inner, (uint64_t)costs[event]);
    put_message(message, SAMPLE_VALUE, inner);
    struct label_set set = profile_labels(writer->profile, labels);
    for (size_t i = 0; i < set.count; i++) {
        put_string(writer, inner, LABEL_KEY, set.labels[i].key);
        put_string(writer, inner, LABEL_TEXT, set.labels[i].text);
        put_number(inner, LABEL_NUMBER, (uint64_t)set.labels[i].number);
        put_string(writer, inner, LABEL_UNIT, set.labels[i].unit);
        put_message(message, SAMPLE_LABEL, inner);
    }
    put_message(writer->output, PROFILE_SAMPLE, message);
}

static int compare_rows(const void *a, const void *b, void *context)
{
    const quern_profile *profile = context;
    return label_set_compare(profile, profile->stacks.rows.items[*(const uint32_t *)a].labels,
                             profile->stacks.rows.items[*(const uint32_t *)b].labels);
}

static quern_error *write_rows(struct writer *writer, uint32_t node, uint32_t *rows, size_t count)
{
    const quern_profile *profile = writer->profile;
    sort_items(rows, count, sizeof *rows, compare_rows, profile);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int64_t costs[MAX_EVENTS];
        memset(costs, 0, event_count(profile) * sizeof *costs);
        for (; end < count && !compare_rows(&rows[first], &rows[end], (void *)profile); end++)
            TRY(costs_add(costs, row_costs(profile, rows[end]), event_count(profile)));
        if (!costs_are_zero(costs, event_count(profile)))
            write_sample(writer, node, profile->stacks.rows.items[rows[first]].labels, costs);
    }
    return NULL;
}

static quern_error *write_samples(struct writer *writer)
{
    const struct stacks *stacks = &writer->profile->stacks;
    uint32_t *node_of_row;
    struct buckets rows;
    struct tree_walk walk;
    TRY(arena_new(&writer->arena, &node_of_row, stacks->rows.count));
    for (size_t row = 0; row < stacks->rows.count; row++)
        node_of_row[row] = writer->node_of_stack[stacks->rows.items[row].stack];
    TRY(buckets_fill(&rows, &writer->arena, tree_size(&writer->tree), node_of_row,
                     stacks->rows.count));
    TRY(tree_walk_start(&walk, &writer->tree, &writer->arena));
    TRY(tree_walk_sort(&walk, tree_compare_keys, &writer->tree));
    while (tree_walk_next(&walk))
        if (walk.is_entering)
            TRY(write_rows(writer, walk.node, rows.members + rows.starts[walk.node],
                           rows.starts[walk.node + 1] - rows.starts[walk.node]));
    return NULL;
}

quern_error *pprof_write(quern_profile *profile, const struct write_settings *settings,
                         struct output *output)
{
    (void)settings;
    SCOPED(writer_free) struct writer writer = {profile, output};
    TRY(output_compress(output));
    TRY(warn_of_scales(profile));
    TRY(find_places(&writer));
    write_types(&writer);
    TRY(write_units(&writer));
    TRY(write_places(&writer));
    TRY(write_samples(&writer));
    for (uint32_t i = 0; i < pool_count(&writer.strings); i++)
        put_bytes(output, PROFILE_STRING, pool_get(&writer.strings, i));
    return NULL;
}
