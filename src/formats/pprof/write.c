// Everything is numbered in an order that follows from the names, so equal sums give equal files.
#include <inttypes.h>

#include "base/digraph.h"
#include "base/number.h"
#include "formats/pprof/places.h"
#include "formats/pprof/pprof.h"
#include "formats/remarks.h"
#include "io/protobuf.h"
#include "model/events.h"

/// pprof keeps apart the builds of a function, so that a line keeps its distance from the start.
struct written_function {
    uint32_t function, file, linker_name, start_line;
};

struct writer {
    const quern_profile *profile;
    struct output *output, message, inner, own;
    struct arena arena;
    struct pool strings;
    struct places places;
    SET(struct written_function) functions;
    SET(uint32_t) objects; ///< Of functions without a mapping. Each gets one.
    bool has_bare_address; ///< With neither a function nor a mapping.
};

static void writer_free(struct writer *writer)
{
    output_discard(&writer->message);
    output_discard(&writer->inner);
    output_discard(&writer->own);
    arena_free(&writer->arena);
    pool_free(&writer->strings);
    set_free(&writer->objects);
    set_free(&writer->functions);
    places_free(&writer->places);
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

static void write_origin(struct writer *writer)
{
    const struct origin *origin = &writer->profile->origin;
    put_number(writer->output, PROFILE_TIME, (uint64_t)origin->start_time);
    put_number(writer->output, PROFILE_DURATION, (uint64_t)origin->duration);
    for (size_t i = 0; i < origin->descriptions.count; i++)
        put_string(writer, writer->output, PROFILE_COMMENT, origin->descriptions.items[i]);
    remarks_write(writer->profile, IN_PPROF, "", &writer->own);
    if (writer->own.buffer.count || writer->own.fault)
        put_message(writer->output, FIELD_OF_QUERN, &writer->own);
}

static quern_error *write_comments(struct writer *writer)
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
    struct span bounds;
    TRY(arena_format(&writer->arena, &bounds, BOUNDS_COMMENT "%s",
                     bound_name(profile->origin.bound)));
    if (profile->origin.bound != BOUND_UPPER)
        put_text(writer, writer->output, PROFILE_COMMENT, bounds);
    return NULL;
}

static void write_mapping(struct writer *writer, size_t id, struct mapping mapping,
                          struct span file, bool is_stand_in)
{
    struct output *message = &writer->message;
    put_number(message, FIELD_ID, id);
    put_number(message, MAPPING_START, mapping.start);
    put_number(message, MAPPING_LIMIT, mapping.start + mapping.size);
    put_number(message, MAPPING_OFFSET, mapping.file_offset);
    put_text(writer, message, MAPPING_FILE, file);
    put_string(writer, message, MAPPING_BUILD_ID, mapping.build_id);
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED; flag++)
        put_number(message, flag, mapping.resolved >> (flag - MAPPING_HAS_FUNCTIONS) & 1);
    if (is_stand_in || mapping.is_linked) {
        put_number(&writer->own, OWN_MAPPING_IS_STAND_IN, is_stand_in);
        put_number(&writer->own, OWN_MAPPING_IS_LINKED, mapping.is_linked);
        put_number(&writer->own, OWN_MAPPING_LINKER_START, mapping.linker_start);
        put_message(message, FIELD_OF_QUERN, &writer->own);
    }
    put_message(writer->output, PROFILE_MAPPING, message);
}

static void write_mappings(struct writer *writer)
{
    const quern_profile *profile = writer->profile;
    size_t count = 0;
    while (count < profile->mappings.list.count) {
        struct mapping mapping = mapping_at(&profile->mappings, writer->places.mappings[count]);
        write_mapping(writer, ++count, mapping, profile_text(profile, mapping.path), false);
    }
    // Otherwise pprof looks for the binary, to symbolize it.
    const struct mapping resolved = {.resolved = RESOLVED_ALL};
    for (size_t i = 0; i < writer->objects.count; i++)
        write_mapping(writer, ++count, resolved, profile_text(profile, writer->objects.items[i]),
                      true);
    // Only in a file without mappings does pprof look up such an address.
    if (!count && !writer->has_bare_address)
        write_mapping(writer, 1, resolved, SPAN(PLACEHOLDER_MAPPING), false);
}

/// Two static functions of one name keep their own files.
static uint32_t written_file(const struct writer *writer, const struct location *frame)
{
    uint32_t own = location_own_file(writer->profile, frame);
    return own ? own : writer->places.files[frame->function];
}

/// `file` and `object` are what a reader takes from pprof's own fields.
static void put_own_frame(struct writer *writer, struct output *message,
                          const struct location *frame, uint32_t file, uint32_t object,
                          bool has_line)
{
    const quern_profile *profile = writer->profile;
    struct function function = profile->functions.items[frame->function];
    struct symbol symbol = symbol_at(&profile->mappings, frame->symbol);
    uint64_t function_id = frame->symbol ? 0 : frame->address;
    if (profile->origin.has_code_files && !function.file && !symbol.file)
        symbol.file = file;
    if (has_line && function.file == file && function.object == object && frame->file == file &&
        !frame->type && !symbol.file && !function_id && !symbol.is_unknown)
        return;
    struct output *own = &writer->own;
    put_string(writer, own, OWN_FUNCTION_FILE, function.file);
    put_string(writer, own, OWN_OBJECT, function.object);
    put_string(writer, own, OWN_FILE, frame->file);
    put_number(own, OWN_LINE, frame->line);
    put_number(own, OWN_TYPE, frame->type);
    put_string(writer, own, OWN_SYMBOL_FILE, symbol.file);
    put_number(own, OWN_FUNCTION_ID, function_id);
    put_number(own, OWN_IS_UNKNOWN, symbol.is_unknown);
    put_string(writer, own, OWN_NAME, has_line ? 0 : function.name);
    put_message(message, FIELD_OF_QUERN, own);
}

/// Writes the function if it is new.
static quern_error *find_function(struct writer *writer, const struct location *frame, uint32_t *id)
{
    struct symbol symbol = symbol_at(&writer->profile->mappings, frame->symbol);
    struct written_function function = {frame->function, written_file(writer, frame),
                                        symbol.linker_name, symbol.start_line};
    struct output *message = &writer->inner;
    size_t known = writer->functions.count;
    TRY(set_intern(&writer->functions, &function, id));
    if (++*id <= known)
        return NULL;
    put_number(message, FIELD_ID, *id);
    put_text(writer, message, FUNCTION_NAME, function_name(writer->profile, frame->function));
    // If this were the name once more, pprof would cut the parameters off the name.
    put_string(writer, message, FUNCTION_SYSTEM_NAME, symbol.linker_name);
    put_string(writer, message, FUNCTION_FILE, function.file);
    put_number(message, FUNCTION_START, symbol.start_line);
    put_message(writer->output, PROFILE_FUNCTION, message);
    return NULL;
}

static quern_error *write_location(struct writer *writer, uint32_t id, uint32_t chain)
{
    const struct places *places = &writer->places;
    const struct mappings *mappings = &writer->profile->mappings;
    const struct location *frame = &places->frames.items[tree_at(&places->chains, chain).key];
    struct output *message = &writer->message;
    struct symbol symbol = symbol_at(mappings, frame->symbol);
    uint64_t address =
        frame->symbol ? mapping_at(mappings, symbol.mapping).start + frame->address : 0;
    uint32_t mapping = places->mapping_numbers[symbol.mapping],
             object = mapping ? mapping_at(mappings, symbol.mapping).path
                              : writer->profile->functions.items[frame->function].object;
    if (!mapping && object) {
        TRY(set_intern(&writer->objects, &object, &mapping));
        mapping += (uint32_t)mappings->list.count + 1;
    }
    put_number(message, FIELD_ID, id);
    put_number(message, LOCATION_MAPPING, mapping);
    put_number(message, LOCATION_ADDRESS, address);
    // Without lines, it can still be symbolized.
    bool has_lines = !symbol.is_unknown || !address;
    writer->has_bare_address |= !has_lines && !mapping;
    if (!has_lines)
        put_own_frame(writer, message, frame, 0, object, false);
    for (uint32_t function; has_lines && chain != TREE_ROOT;
         chain = tree_at(&places->chains, chain).parent) {
        frame = &places->frames.items[tree_at(&places->chains, chain).key];
        TRY(find_function(writer, frame, &function));
        put_number(&writer->inner, LINE_FUNCTION, function);
        // pprof would take a line of another file for one of the function's.
        uint32_t file = written_file(writer, frame);
        put_number(&writer->inner, LINE_NUMBER, frame->file == file ? frame->line : 0);
        put_own_frame(writer, &writer->inner, frame, file, object, true);
        put_message(message, LOCATION_LINE, &writer->inner);
    }
    put_message(writer->output, PROFILE_LOCATION, message);
    return NULL;
}

static void write_sample(struct writer *writer, uint32_t node, uint32_t labels,
                         const int64_t *costs, int64_t calls)
{
    struct output *message = &writer->message, *inner = &writer->inner;
    for (; node != TREE_ROOT; node = tree_at(&writer->places.tree, node).parent)
        put_varint(inner, tree_at(&writer->places.tree, node).key + 1);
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
        put_number(inner, FIELD_OF_QUERN, !set.labels[i].is_number && !set.labels[i].text);
        put_message(message, SAMPLE_LABEL, inner);
    }
    put_number(message, FIELD_OF_QUERN, writer->profile->origin.counts_calls ? (uint64_t)calls : 0);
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
        int64_t costs[MAX_EVENTS], calls = 0;
        memset(costs, 0, event_count(profile) * sizeof *costs);
        for (; end < count && !compare_rows(&rows[first], &rows[end], (void *)profile); end++) {
            TRY(costs_add(costs, row_costs(profile, rows[end]), event_count(profile)));
            TRY(cost_add(&calls, profile->stacks.calls.items[rows[end]]));
        }
        write_sample(writer, node, profile->stacks.rows.items[rows[first]].labels, costs, calls);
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
        node_of_row[row] = writer->places.node_of_stack[stacks->rows.items[row].stack];
    TRY(buckets_fill(&rows, &writer->arena, tree_size(&writer->places.tree), node_of_row,
                     stacks->rows.count));
    TRY(tree_walk_start(&walk, &writer->places.tree, &writer->arena));
    TRY(tree_walk_sort(&walk, tree_compare_keys, &writer->places.tree));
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
    TRY(places_find(&writer.places, profile, &writer.arena));
    write_types(&writer);
    write_origin(&writer);
    TRY(write_comments(&writer));
    for (uint32_t i = 0; i < writer.places.locations.count; i++)
        TRY(write_location(&writer, i + 1, writer.places.locations.items[i]));
    write_mappings(&writer);
    TRY(write_samples(&writer));
    for (uint32_t i = 0; i < pool_count(&writer.strings); i++)
        put_bytes(output, PROFILE_STRING, pool_get(&writer.strings, i));
    return NULL;
}
