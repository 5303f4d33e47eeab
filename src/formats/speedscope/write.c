// Writes evented profiles. Unlike sampled ones they grow with the tree and not with its depth,
// and a reader finds no samples in them that were never taken.
#include "base/number.h"
#include "formats/speedscope/speedscope.h"
#include "io/json_writer.h"
#include "model/events.h"
#include "model/tracks.h"

struct frame {
    uint32_t function, line;
};

struct writer {
    quern_profile *profile;
    struct json_writer json;
    struct arena arena;
    ARRAY(struct frame) frames; ///< Sorted by name.
    struct tree tree;           ///< Keyed by frame.
    uint32_t *node_of_stack;
    uint32_t events[MEASURES]; ///< The chosen one first.
    size_t event_count;
    bool in_time_order, has_negatives, has_fractions, is_huge;
};

static void writer_free(struct writer *writer)
{
    arena_free(&writer->arena);
    array_free(&writer->frames);
    tree_free(&writer->tree);
}

static enum measure measure_of(const quern_profile *profile, size_t event)
{
    struct span unit = event_unit(profile, event);
    if (unit_nanoseconds(unit))
        return MEASURE_TIME;
    return span_is(unit, "bytes") ? MEASURE_BYTES : MEASURE_SAMPLES;
}

/// Profiles of one unit add up when they are read, so each unit gets one event.
static void choose_events(struct writer *writer, size_t chosen)
{
    const quern_profile *profile = writer->profile;
    bool is_taken[MEASURES] = {0};
    for (size_t i = 0; i <= events_stored(profile); i++) {
        size_t event = i ? i - 1 : chosen;
        enum measure measure = measure_of(profile, event);
        if (!is_taken[measure])
            writer->events[writer->event_count++] = (uint32_t)event;
        is_taken[measure] = true;
    }
}

/// A frame has one file, so a line of another file cannot be told.
static struct frame frame_of(const quern_profile *profile, uint32_t index)
{
    struct location location = profile->stacks.locations.items[index];
    bool is_own = location.file == profile->functions.items[location.function].file;
    return (struct frame){location.function, is_own ? location.line : 0};
}

static int compare_locations(const void *a, const void *b, void *profile)
{
    struct frame left = frame_of(profile, *(const uint32_t *)a);
    struct frame right = frame_of(profile, *(const uint32_t *)b);
    int order = function_compare(profile, left.function, right.function);
    return order ? order : ORDER(left.line, right.line);
}

/// The locations on stacks with a cost that is written, once each.
static quern_error *find_used(struct writer *writer, index_array *used)
{
    const struct stacks *stacks = &writer->profile->stacks;
    bool *is_seen, *is_used;
    TRY(arena_new(&writer->arena, &is_seen, tree_size(&stacks->tree)));
    TRY(arena_new(&writer->arena, &is_used, stacks->locations.count));
    for (size_t row = 0; row < stacks->rows.count; row++)
        for (size_t i = 0; i < writer->event_count; i++)
            is_seen[stacks->rows.items[row].stack] |=
                row_costs(writer->profile, row)[writer->events[i]] != 0;
    for (uint32_t stack = (uint32_t)tree_size(&stacks->tree) - 1; stack; stack--) {
        struct tree_node node = tree_at(&stacks->tree, stack);
        if (is_seen[stack] && !is_used[node.key])
            TRY(array_push(used, node.key));
        is_used[node.key] |= is_seen[stack];
        is_seen[node.parent] |= is_seen[stack];
    }
    return NULL;
}

static quern_error *number_frames(struct writer *writer)
{
    quern_profile *profile = writer->profile;
    SCOPED(array_free) index_array used = {0};
    uint32_t *numbers;
    TRY(find_used(writer, &used));
    TRY(arena_new_indexes(&writer->arena, &numbers, profile->stacks.locations.count));
    sort_items(used.items, used.count, sizeof *used.items, compare_locations, profile);
    for (size_t i = 0; i < used.count; i++) {
        if (!i || compare_locations(&used.items[i - 1], &used.items[i], profile))
            TRY(array_push(&writer->frames, frame_of(profile, used.items[i])));
        numbers[used.items[i]] = (uint32_t)writer->frames.count - 1;
    }
    return tree_graft(&writer->tree, &profile->stacks.tree, numbers, &writer->arena,
                      &writer->node_of_stack);
}

static struct function function_at(const struct writer *writer, size_t frame)
{
    return writer->profile->functions.items[writer->frames.items[frame].function];
}

static quern_error *write_frame(struct writer *writer, size_t index, bool names_object)
{
    struct json_writer *json = &writer->json;
    struct function function = function_at(writer, index);
    SCOPED(array_free) byte_array file = {0};
    TRY(bytes_append(&file, profile_text(writer->profile, function.file)));
    if (names_object && function.object) {
        TRY(bytes_append(&file, file.count ? SPAN(" [") : SPAN("[")));
        TRY(bytes_append(&file, profile_text(writer->profile, function.object)));
        TRY(array_push(&file, ']'));
    }
    json_break(json);
    json_object(json, NULL);
    json_string(json, "name", profile_text(writer->profile, function.name));
    if (file.count)
        json_string(json, "file", bytes_span(&file));
    if (writer->frames.items[index].line)
        json_uint(json, "line", writer->frames.items[index].line);
    json_close(json);
    return NULL;
}

/// Functions that differ only in their object would become one, so they add it to their file.
static quern_error *write_frames(struct writer *writer)
{
    json_array(&writer->json, "frames");
    for (size_t first = 0, end = 0; first < writer->frames.count; first = end) {
        struct function function = function_at(writer, first);
        while (end < writer->frames.count && function_at(writer, end).name == function.name &&
               function_at(writer, end).file == function.file)
            end++;
        for (size_t i = first; i < end; i++)
            TRY(write_frame(writer, i, function_at(writer, end - 1).object != function.object));
    }
    json_close(&writer->json);
    return NULL;
}

struct weight {
    int64_t self;
    bool is_written; ///< It or a node below it has a cost.
};

static quern_error *weigh(struct writer *writer, size_t event, struct weight *weights)
{
    const struct stacks *stacks = &writer->profile->stacks;
    for (size_t row = 0; row < stacks->rows.count; row++)
        TRY(cost_add(&weights[writer->node_of_stack[stacks->rows.items[row].stack]].self,
                     row_costs(writer->profile, row)[event]));
    for (uint32_t node = (uint32_t)tree_size(&writer->tree) - 1; node; node--) {
        writer->has_negatives |= weights[node].self < 0;
        weights[node].self = MAX(weights[node].self, 0);
        weights[node].is_written |= weights[node].self > 0;
        weights[tree_at(&writer->tree, node).parent].is_written |= weights[node].is_written;
    }
    return NULL;
}

static void write_value(struct writer *writer, const char *key, size_t event, int64_t cost)
{
    int scale = writer->profile->events.items[event].scale;
    int64_t nanoseconds = unit_nanoseconds(event_unit(writer->profile, event));
    int128 value = (int128)cost * (nanoseconds ? nanoseconds : 1);
    writer->has_fractions |= scale && value % power_of_ten(scale);
    writer->is_huge |= value > (int128)power_of_ten(scale) << 53;
    json_decimal(&writer->json, key, value, scale);
}

static void open_profile(struct json_writer *json, struct span name, enum measure measure)
{
    static const char *const units[] = {"none", "nanoseconds", "bytes"};
    json_break(json);
    json_object(json, NULL);
    json_string(json, "type", SPAN("evented"));
    json_string(json, "name", name);
    json_string(json, "unit", span_of(units[measure]));
    json_int(json, "startValue", 0);
    json_array(json, "events");
}

/// Its member "at" is the caller's to write, and so is its end.
static void open_event(struct writer *writer, bool opens, uint32_t node)
{
    json_break(&writer->json);
    json_object(&writer->json, NULL);
    json_string(&writer->json, "type", opens ? SPAN("O") : SPAN("C"));
    json_uint(&writer->json, "frame", tree_at(&writer->tree, node).key);
}

static quern_error *write_profile(struct writer *writer, size_t event, struct tree_walk walk)
{
    struct json_writer *json = &writer->json;
    SCOPED_ARENA(scratch);
    struct weight *weights;
    TRY(arena_new(&scratch, &weights, tree_size(&writer->tree)));
    TRY(weigh(writer, event, weights));
    open_profile(json, event_name(writer->profile, event), measure_of(writer->profile, event));
    int64_t at = 0;
    while (tree_walk_next(&walk) && !json->output->fault) {
        if (!weights[walk.node].is_written)
            continue;
        if (!walk.is_entering)
            TRY(cost_add(&at, weights[walk.node].self));
        open_event(writer, walk.is_entering, walk.node);
        write_value(writer, "at", event, at);
        json_close(json);
    }
    json_close(json);
    write_value(writer, "endValue", event, at);
    json_close(json);
    return NULL;
}

static void write_edge(struct writer *writer, const struct track_span *span, bool opens)
{
    open_event(writer, opens, writer->node_of_stack[span->stack]);
    json_int(&writer->json, "at", opens ? span->start : span->end);
    json_close(&writer->json);
}

/// Spans of no length are left out, since they cost nothing and so have no frames.
static quern_error *write_track(struct writer *writer, const struct tracks *tracks,
                                const struct track *track)
{
    SCOPED_ARRAY(struct track_span) open = {0};
    struct span name;
    int64_t end = 0;
    TRY(arena_format(&writer->arena, &name, "%s%s%s%s", track->name.data,
                     track->name.size && track->thread.size ? " " : "",
                     track->thread.size ? "tid=" : "", track->thread.data));
    open_profile(&writer->json, name.size ? name : event_name(writer->profile, writer->events[0]),
                 MEASURE_TIME);
    for (size_t i = track->first_span; i < track->end_span; i++) {
        const struct track_span *span = &tracks->spans.items[i];
        if (span->start == span->end)
            continue;
        while (open.count && array_last(&open).end <= span->start)
            write_edge(writer, &open.items[--open.count], false);
        write_edge(writer, span, true);
        TRY(array_push(&open, *span));
        end = MAX(end, span->end);
    }
    while (open.count)
        write_edge(writer, &open.items[--open.count], false);
    json_close(&writer->json);
    json_int(&writer->json, "endValue", end);
    json_close(&writer->json);
    return NULL;
}

static quern_error *write_tracks(struct writer *writer)
{
    SCOPED(tracks_free) struct tracks tracks = {0};
    TRY(tracks_make(&tracks, writer->profile, writer->events[0]));
    for (size_t i = 0; i < tracks.list.count; i++)
        TRY(write_track(writer, &tracks, &tracks.list.items[i]));
    return NULL;
}

static quern_error *list_left_out(const struct writer *writer, byte_array *text)
{
    for (size_t event = 0; event < events_stored(writer->profile); event++) {
        bool is_written = false;
        for (size_t i = 0; i < writer->event_count; i++)
            is_written |= writer->events[i] == event;
        if (is_written)
            continue;
        TRY(bytes_append(text, text->count ? SPAN(", ")
                                           : SPAN("; one event per unit is written, which --event "
                                                  "chooses, so these are left out: ")));
        TRY(bytes_append(text, event_name(writer->profile, event)));
    }
    return NULL;
}

static quern_error *warn_of_losses(const struct writer *writer)
{
    SCOPED(array_free) byte_array text = {0};
    TRY(list_left_out(writer, &text));
    if (writer->has_negatives)
        TRY(bytes_append(&text, SPAN("; negative costs are left out")));
    if (writer->has_fractions)
        TRY(bytes_append(&text, SPAN("; fractions are rounded when quern reads them back")));
    if (writer->is_huge)
        TRY(bytes_append(&text, SPAN("; its viewer rounds numbers above 2^53")));
    return warn(&writer->profile->warnings, text.count > 0, "speedscope cannot hold everything%.*s",
                (int)text.count, bytes_span(&text).data);
}

quern_error *speedscope_write(quern_profile *profile, const struct write_settings *settings,
                              struct output *output)
{
    SCOPED(writer_free)
    struct writer writer = {
        .profile = profile, .json = {output}, .in_time_order = settings->in_time_order};
    struct json_writer *json = &writer.json;
    struct tree_walk walk;
    choose_events(&writer, settings->event);
    TRY(number_frames(&writer));
    TRY(tree_walk_start(&walk, &writer.tree, &writer.arena));
    TRY(tree_walk_sort(&walk, tree_compare_keys, &writer.tree));
    json_object(json, NULL);
    json_string(json, "$schema", SPAN("https://www.speedscope.app/file-format-schema.json"));
    json_string(json, "exporter", SPAN("quern"));
    json_break(json);
    json_object(json, "shared");
    TRY(write_frames(&writer));
    json_close(json);
    json_break(json);
    json_array(json, "profiles");
    if (writer.in_time_order)
        TRY(write_tracks(&writer));
    for (size_t i = 0; !writer.in_time_order && i < writer.event_count; i++)
        TRY(write_profile(&writer, writer.events[i], walk));
    json_finish(json);
    return warn_of_losses(&writer);
}
