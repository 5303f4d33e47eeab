// Each place becomes a run of locations, when the tree first reaches it: the numbers of places
// depend on the threads' timing, and the tree's do not.
#include <inttypes.h>

#include "formats/perf/meaning.h"
#include "formats/perf_data/tally.h"
#include "formats/symbolize.h"
#include "model/builder.h"

struct run {
    uint32_t first, count; ///< In `locations`, the outermost first.
};

struct converter {
    struct tally *tally;
    const struct reading *reading;
    struct symbolizer symbolizer; ///< Its objects are the machine's.
    struct arena memory;
    struct run *runs;   ///< By place.
    uint32_t *paths;    ///< By object, in the profile's strings.
    uint32_t *mappings; ///< By segment.
    index_array locations;
    code_frame_array frames;
};

static void converter_free(struct converter *converter)
{
    symbolizer_free(&converter->symbolizer);
    arena_free(&converter->memory);
    array_free(&converter->locations);
    array_free(&converter->frames);
}

/// The kernel lists its modules' symbols with its own.
static uint32_t object_to_ask(const struct machine *machine, const struct object *object)
{
    return (object->kind == OBJECT_KERNEL && machine->kernel_object ? machine->kernel_object
                                                                    : object)
        ->number;
}

static bool shows_inlined(const struct converter *converter, struct place place)
{
    enum inlining inlining = converter->reading->settings->inlining;
    return inlining == INLINING_SHOWN || (inlining == INLINING_AS_USUAL && place.is_unwound);
}

static quern_error *look_up_places(struct converter *converter)
{
    const struct machine *machine = &converter->tally->machine;
    const struct shared_places *places = &converter->tally->places;
    struct symbolizer *symbolizer = &converter->symbolizer;
    for (uint32_t i = 0, id; i < machine->objects.count; i++) {
        const struct object *object = machine->objects.items[i];
        TRY(symbolizer_add(symbolizer, object->kind, object->path, object->build_id, &id));
        symbolizer->objects.items[id].kernel = machine->kernel;
        symbolizer->objects.items[id].kernel.symbols =
            bytes_span(&converter->tally->kernel_symbols);
    }
    for (size_t i = 0; i < places->list.count; i++) {
        struct place place = places->list.items[i];
        if (place.segment == NO_INDEX)
            continue;
        struct code_object *object =
            &symbolizer->objects
                 .items[object_to_ask(machine, machine->segments.items[place.segment].object)];
        object->wishes.inlining |= shows_inlined(converter, place);
        TRY(array_push(&object->wanted, place.offset));
    }
    TRY(symbolizer_look_up(symbolizer));
    return symbolizer_warn(symbolizer, SOME_ARE_NAMELESS);
}

static quern_error *add_mapping(struct converter *converter, uint32_t number,
                                struct code_address *address)
{
    quern_profile *profile = converter->reading->profile;
    const struct machine *machine = &converter->tally->machine;
    struct segment segment = machine->segments.items[number];
    const struct code_object *object = &converter->symbolizer.objects.items[address->object];
    address->offset = address->wanted - segment.offset;
    if (!converter->mappings[number]) {
        const char *build_id =
            object->found_id.text[0] ? object->found_id.text : segment.object->build_id;
        struct mapping mapping = {
            .path = address->path,
            .file_offset = segment.object->kind == OBJECT_BY_OFFSET ? segment.offset : 0,
            .size = segment.size,
            .start = machine->segment_starts.items[number],
            .linker_start = code_site_at(object, address->wanted)->address - address->offset,
            .is_linked = true,
            .resolved = object->state == BINARY_FOUND ? RESOLVED_ALL : 0,
        };
        if (!address->shows_inlined)
            mapping.resolved &= ~(unsigned)RESOLVED_INLINING;
        TRY(build_text(profile, span_of(build_id), &mapping.build_id));
        TRY(build_mapping(profile, mapping, &converter->mappings[number]));
    }
    address->mapping = converter->mappings[number];
    return NULL;
}

static quern_error *describe(struct converter *converter, struct place place,
                             struct code_address *address)
{
    const struct reading *reading = converter->reading;
    const struct machine *machine = &converter->tally->machine;
    *address = (struct code_address){.object = NO_INDEX};
    if (place.segment == NO_INDEX)
        return NULL;
    const struct object *object = machine->segments.items[place.segment].object;
    uint32_t *path = &converter->paths[object->number];
    if (!*path)
        TRY(build_text(reading->profile, span_of(object->path), path));
    bool is_in_kernel = object->kind == OBJECT_KERNEL || object->kind == OBJECT_FUNCTION;
    *address =
        (struct code_address){object_to_ask(machine, object), place.offset, *path,
                              is_in_kernel ? FRAME_KERNEL : perf_frame_type(span_of(object->path)),
                              shows_inlined(converter, place)};
    return reading->settings->keep_mappings || reading->settings->detail == DETAIL_INSTRUCTIONS
               ? add_mapping(converter, place.segment, address)
               : NULL;
}

static quern_error *make_run(struct converter *converter, uint32_t place)
{
    quern_profile *profile = converter->reading->profile;
    struct code_address address;
    TRY(describe(converter, converter->tally->places.list.items[place], &address));
    TRY(symbolizer_frames(&converter->symbolizer, &address, &converter->frames));
    converter->runs[place] =
        (struct run){(uint32_t)converter->locations.count, (uint32_t)converter->frames.count};
    for (size_t i = converter->frames.count; i--;) {
        struct code_frame *frame = &converter->frames.items[i];
        uint32_t id;
        TRY(build_function(profile, frame->function, &frame->location.function));
        if (profile->graph.detail >= DETAIL_LINES)
            TRY(build_symbol(profile, frame->symbol, &frame->location));
        TRY(build_location(profile, frame->location, &id));
        TRY(array_push(&converter->locations, id));
    }
    return NULL;
}

static quern_error *convert_tree(struct converter *converter, uint32_t **stacks)
{
    const struct tree *tree = &converter->tally->tree;
    TRY(arena_new(&converter->memory, stacks, tree_size(tree)));
    for (uint32_t node = 1; node < tree_size(tree); node++) {
        struct tree_node branch = tree_at(tree, node);
        if (!converter->runs[branch.key].count)
            TRY(make_run(converter, branch.key));
        struct run run = converter->runs[branch.key];
        uint32_t stack = (*stacks)[branch.parent];
        for (uint32_t i = 0; i < run.count; i++)
            TRY(tree_descend(&converter->reading->profile->stacks.tree, &stack,
                             converter->locations.items[run.first + i]));
        (*stacks)[node] = stack;
    }
    return NULL;
}

static quern_error *label_thread(const struct converter *converter, struct sampled_thread thread,
                                 uint32_t *label_set)
{
    quern_profile *profile = converter->reading->profile;
    const char *const keys[] = {LABEL_PROCESS_ID, LABEL_THREAD_ID, LABEL_CPU};
    const uint32_t numbers[] = {thread.process, thread.thread, thread.cpu};
    struct label labels[1 + COUNT_OF(keys)];
    size_t count = 0;
    char text[16];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        (void)snprintf(text, sizeof text, "%" PRIu32, numbers[i]);
        if (numbers[i] != NO_INDEX)
            TRY(build_text_label(profile, keys[i], span_of(text), &labels[count++]));
    }
    struct span name = pool_get(&converter->tally->machine.recording->strings, thread.name);
    (void)snprintf(text, sizeof text, ":%" PRId32, (int32_t)thread.thread);
    name = name.size ? name : thread.thread ? span_of(text) : SPAN("swapper");
    TRY(build_text_label(profile, LABEL_THREAD_NAME, name, &labels[count++]));
    return build_label_set(profile, labels, count, label_set);
}

static quern_error *find_events(struct converter *converter, uint32_t **events)
{
    const struct tally *tally = converter->tally;
    const struct recording *recording = tally->machine.recording;
    TRY(arena_new_indexes(&converter->memory, events, recording->attributes.count));
    for (size_t row = 0; row < tally->rows.count; row++) {
        uint32_t attribute = tally->rows.items[row].key.attribute;
        struct span name;
        if ((*events)[attribute] != NO_INDEX)
            continue;
        TRY(recording_event_name(recording, attribute, &converter->memory, &name));
        TRY(perf_event_intern(converter->reading->profile, name, true, &(*events)[attribute]));
    }
    return NULL;
}

static quern_error *note_samples(const struct tally *tally, struct clock *clock,
                                 const uint32_t *events, const uint32_t *rows)
{
    for (size_t i = 0; i < tally->samples.count; i++) {
        struct tally_sample single = tally->samples.items[i];
        uint32_t event = events[tally->rows.items[single.row].key.attribute];
        struct sample sample = {.costs = (int64_t[]){1, single.period},
                                .events = (uint32_t[]){PERF_SAMPLES, event},
                                .event_count = event == PERF_SAMPLES ? 1 : 2};
        TRY(clock_note(clock, &sample,
                       (struct moment){clock_offset(clock, single.time), 0, rows[single.row]}));
    }
    return NULL;
}

static quern_error *add_rows(struct converter *converter, const uint32_t *stacks)
{
    const struct tally *tally = converter->tally;
    struct clock *clock = converter->reading->clock;
    uint32_t *events, *labels, *rows;
    TRY(find_events(converter, &events));
    TRY(arena_new(&converter->memory, &labels, tally->threads.count));
    for (size_t i = 0; i < tally->threads.count; i++)
        TRY(label_thread(converter, tally->threads.items[i], &labels[i]));
    TRY(arena_new(&converter->memory, &rows, tally->rows.count));
    for (size_t row = 0; row < tally->rows.count; row++) {
        struct tally_key key = tally->rows.items[row].key;
        struct sample sample = {
            .stack = stacks[key.stack],
            .labels = key.thread == NO_INDEX ? 0 : labels[key.thread],
            .costs = (int64_t[]){tally->rows.items[row].samples, tally->rows.items[row].period},
            .events = (uint32_t[]){PERF_SAMPLES, events[key.attribute]},
            .event_count = events[key.attribute] == PERF_SAMPLES ? 1 : 2,
        };
        TRY(key.stack == TREE_ROOT
                ? clock_drop(clock, &sample)
                : build_sample(converter->reading->profile, &sample, &rows[row]));
    }
    return note_samples(tally, clock, events, rows);
}

/// A process maps its program first.
static void choose_main_mapping(const struct converter *converter)
{
    const struct machine *machine = &converter->tally->machine;
    quern_profile *profile = converter->reading->profile;
    for (size_t i = 0; i < machine->segments.count && !profile->mappings.main; i++) {
        const struct object *object = machine->segments.items[i].object;
        struct span name = span_base_name(span_of(object->path));
        if (object->kind == OBJECT_BY_OFFSET && object->path[0] == '/' &&
            !span_search(name, SPAN(".so")))
            profile->mappings.main = converter->mappings[i];
    }
}

quern_error *tally_to_profile(struct tally *tally, const struct reading *reading)
{
    quern_profile *profile = reading->profile;
    SCOPED(converter_free) struct converter converter = {tally, reading, {reading}};
    uint32_t *stacks;
    if (reading->settings->keep_files)
        profile->graph.detail = MAX(profile->graph.detail, DETAIL_LINES);
    TRY(perf_events_start(profile));
    TRY(arena_new(&converter.memory, &converter.runs, tally->places.list.count));
    TRY(arena_new(&converter.memory, &converter.paths, tally->machine.objects.count));
    TRY(arena_new(&converter.memory, &converter.mappings, tally->machine.segments.count));
    TRY(look_up_places(&converter));
    TRY(convert_tree(&converter, &stacks));
    TRY(add_rows(&converter, stacks));
    perf_events_finish(profile);
    choose_main_mapping(&converter);
    profile->origin.columns |= COLUMN_ADDRESS;
    return NULL;
}
