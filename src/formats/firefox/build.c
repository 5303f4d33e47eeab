// The stacks that samples use are walked twice. The first walk checks them and gathers the
// addresses to look up, so that a thread is either whole in the profile or not in it. The second
// builds them.
#include <inttypes.h>

#include "formats/firefox/frames.h"
#include "formats/symbolize.h"
#include "model/events.h"

enum { OLDEST_VERSION = 41, NEWEST_VERSION = 75, NANOSECONDS_PER_MICROSECOND = 1000 };

/// What a row of a stack table has become, plus one; 0 until it is needed.
struct walked_stack {
    uint32_t as_caller, as_leaf;
};

/// Of one set of tables.
struct walked {
    ARRAY(struct walked_stack) stacks;
    /// By row of the frame table, plus one: the location of a frame with a name, which is the same
    /// in every stack. The first walk makes none, and writes 1.
    index_array locations;
};

struct step {
    uint32_t stack, frame;
};

struct builder {
    struct thread_view view;
    bool is_checking, has_nameless;
    struct walked of_thread, of_shared, *walked;
    ARRAY(struct step) path;
    struct symbolizer symbolizer;
    code_frame_array frames;
    uint32_t cpu_event;
};

static void walked_free(struct walked *walked)
{
    array_free(&walked->stacks);
    array_free(&walked->locations);
}

static void builder_free(struct builder *builder)
{
    walked_free(&builder->of_thread);
    walked_free(&builder->of_shared);
    array_free(&builder->path);
    symbolizer_free(&builder->symbolizer);
    array_free(&builder->frames);
}

static struct span word(const struct builder *builder, uint32_t id)
{
    return pool_get(&builder->view.document->words, id);
}

static bool looks_up(const struct builder *builder, const struct firefox_frame *frame)
{
    return frame->library && builder->symbolizer.reading->settings->symbol_paths.symfs;
}

static quern_error *note_address(struct builder *builder, const struct firefox_frame *frame)
{
    struct library *library = frame->library;
    builder->has_nameless |= library != NULL;
    if (!looks_up(builder, frame))
        return NULL;
    if (!library->object) {
        TRY(symbolizer_add_in_full(&builder->symbolizer, OBJECT_FROM_BASE,
                                   word(builder, library->path).data,
                                   word(builder, library->build_id).data, &library->object));
        library->object++;
    }
    return array_push(&builder->symbolizer.objects.items[library->object - 1].wanted,
                      frame->address);
}

static quern_error *add_found_frames(struct builder *builder, const struct firefox_frame *frame,
                                     uint32_t object, uint32_t *stack)
{
    quern_profile *profile = builder->view.document->profile;
    struct code_address address = {
        frame->library->object - 1, frame->address, object,
        .shows_inlined = builder->symbolizer.reading->settings->inlining == INLINING_SHOWN};
    TRY(symbolizer_frames(&builder->symbolizer, &address, &builder->frames));
    while (builder->frames.count) {
        struct code_frame found = builder->frames.items[--builder->frames.count];
        found.function.file = found.symbol.file;
        TRY(build_function(profile, found.function, &found.location.function));
        TRY(build_frame(profile, found.location, stack));
    }
    return NULL;
}

static quern_error *locate(quern_profile *profile, const struct firefox_frame *frame,
                           uint32_t object, uint32_t *id)
{
    struct function function = {.object = object};
    TRY(build_text(profile, frame->file, &function.file));
    TRY(frame->is_nameless ? build_nameless(profile, frame->object, &function.name)
                           : build_text(profile, frame->name.size ? frame->name : SPAN("(unnamed)"),
                                        &function.name));
    struct location location = {.file = function.file,
                                .line = frame->line,
                                .type = frame->is_inlined ? FRAME_INLINED : FRAME_PLAIN};
    TRY(build_function(profile, function, &location.function));
    return build_location(profile, location, id);
}

static quern_error *remember(struct builder *builder, uint32_t row,
                             const struct firefox_frame *frame, uint32_t location)
{
    index_array *locations = &builder->walked->locations;
    if (frame->is_nameless || span_is(frame->name, "(root)"))
        return NULL;
    if (row >= locations->count)
        TRY(array_resize(locations, (size_t)row + 1));
    locations->items[row] = location + 1;
    return NULL;
}

static quern_error *add_frame(struct builder *builder, uint32_t row, bool is_caller,
                              uint32_t *stack)
{
    quern_profile *profile = builder->view.document->profile;
    const index_array *known = &builder->walked->locations;
    if (row < known->count && known->items[row])
        return builder->is_checking
                   ? NULL
                   : tree_descend(&profile->stacks.tree, stack, known->items[row] - 1);
    struct firefox_frame frame;
    uint32_t object, location;
    TRY(read_frame_row(&builder->view, row, is_caller, &frame));
    if (builder->is_checking) {
        TRY(note_address(builder, &frame));
        return remember(builder, row, &frame, 0);
    }
    if (is_caller && *stack == TREE_ROOT && span_is(frame.name, "(root)"))
        return NULL;
    TRY(build_text(profile, frame.object, &object));
    if (looks_up(builder, &frame))
        return add_found_frames(builder, &frame, object, stack);
    TRY(locate(profile, &frame, object, &location));
    TRY(remember(builder, row, &frame, location));
    return tree_descend(&profile->stacks.tree, stack, location);
}

static quern_error *find_stack(struct builder *builder, uint32_t leaf, uint32_t *stack)
{
    struct walked_stack *walked = builder->walked->stacks.items;
    *stack = leaf < builder->walked->stacks.count ? walked[leaf].as_leaf - 1 : NO_INDEX;
    if (*stack != NO_INDEX)
        return NULL;
    struct step step = {leaf};
    builder->path.count = 0;
    do {
        uint32_t parent;
        TRY(read_stack_row(&builder->view, step.stack, &parent, &step.frame));
        TRY(array_push(&builder->path, step));
        step.stack = parent;
    } while (step.stack != NO_INDEX && !walked[step.stack].as_caller);
    for (*stack = step.stack == NO_INDEX ? TREE_ROOT : walked[step.stack].as_caller - 1;
         builder->path.count;) {
        step = builder->path.items[--builder->path.count];
        bool is_caller = builder->path.count;
        TRY(add_frame(builder, step.frame, is_caller, stack));
        *(is_caller ? &walked[step.stack].as_caller : &walked[step.stack].as_leaf) = *stack + 1;
    }
    return NULL;
}

static quern_error *enter_thread(struct builder *builder, const struct firefox_thread *thread)
{
    bool has_own_tables = thread->tables.has_strings;
    for (enum table_id table = STACK_TABLE; table < TABLES; table++)
        has_own_tables |= thread->tables.facts[table].is_whole;
    builder->view.thread = thread;
    walked_free(&builder->of_thread);
    builder->walked = has_own_tables || thread->process ? &builder->of_thread : &builder->of_shared;
    return array_resize(&builder->walked->stacks, stack_count(&builder->view));
}

static quern_error *measure_of(const struct builder *builder, enum measure *measure)
{
    const struct firefox_thread *thread = builder->view.thread;
    struct span type = word(builder, thread->weight_type);
    *measure = span_is(type, "tracing-ms") ? MEASURE_TIME
               : span_is(type, "bytes")    ? MEASURE_BYTES
                                           : MEASURE_SAMPLES;
    return *measure != MEASURE_SAMPLES || !type.size || span_is(type, "samples")
               ? NULL
               : document_damage(builder->view.document, thread->tables.facts[SAMPLES].place,
                                 "the weight type '%.*s' is unknown", SPAN_ARGS(type));
}

/// In nanoseconds, or 0 if the thread tells no time on the processor.
static int64_t cpu_unit_of(const struct builder *builder, const struct firefox_thread *thread)
{
    const struct firefox_process *processes = builder->view.file->processes.items;
    uint32_t own = processes[thread->process].cpu_unit;
    struct span unit = word(builder, own ? own : processes[0].cpu_unit);
    if (!thread->has_cpu)
        return 0;
    return span_is(unit, "\u00b5s") || span_is(unit, "\u03bcs") ? NANOSECONDS_PER_MICROSECOND
                                                                : span_is(unit, "ns");
}

static quern_error *check_thread(struct builder *builder, const struct firefox_thread *thread)
{
    enum measure measure;
    uint32_t stack;
    TRY(document_check(builder->view.document, thread->doubt));
    TRY(enter_thread(builder, thread));
    TRY(measure_of(builder, &measure));
    for (size_t i = 0; i < thread->samples.count; i++)
        TRY(find_stack(builder, thread->samples.items[i].stack, &stack));
    builder->view.document->has[measure] = true;
    return NULL;
}

/// Empties the threads that are damaged.
static quern_error *check_threads(struct builder *builder)
{
    struct document *document = builder->view.document;
    struct firefox *file = builder->view.file;
    quern_error *first = document_check(document, file->doubt);
    bool has_samples = false;
    for (size_t i = 0; i < file->threads.count; i++) {
        quern_error *error = check_thread(builder, &file->threads.items[i]);
        if (error && !error_is_damage(error))
            return error_first(error, first);
        if (error)
            file->threads.items[i].samples.count = 0;
        has_samples |= !error;
        first = error_first(first, error);
    }
    return has_samples ? reading_salvage(document->reading, first) : first;
}

static int128 time_of(const struct firefox *file, const struct firefox_thread *thread,
                      size_t sample)
{
    return (int128)thread->samples.items[sample].time +
           file->processes.items[thread->process].start_time - file->processes.items[0].start_time;
}

static quern_error *start_clock(struct clock *clock, const struct firefox *file)
{
    int128 start = DECIMAL_HUGE;
    for (size_t i = 0; i < file->threads.count && clock_is_wanted(clock); i++) {
        const struct firefox_thread *thread = &file->threads.items[i];
        for (size_t sample = 0; sample < thread->samples.count; sample++) {
            if (thread->samples.items[sample].time == CELL_NULL)
                return clock_stop(clock, "some of its samples have no time");
            start = MIN(start, time_of(file, thread, sample));
            clock_reach(clock, time_of(file, thread, sample));
        }
    }
    return clock_begin(clock, clock->has_end ? start : 0, NANOSECONDS_PER_SECOND);
}

static quern_error *add_events(struct builder *builder)
{
    struct document *document = builder->view.document;
    const struct firefox *file = builder->view.file;
    document->has[MEASURE_SAMPLES] |= !document->has[MEASURE_TIME] && !document->has[MEASURE_BYTES];
    TRY(document_add_events(document));
    for (size_t i = 0; i < file->threads.count; i++)
        if (file->threads.items[i].samples.count && cpu_unit_of(builder, &file->threads.items[i]))
            return event_intern(document->profile, SPAN("cpu"), "nanoseconds", &builder->cpu_event);
    return NULL;
}

static quern_error *add_labels(const struct builder *builder, uint32_t *id)
{
    static const char *const keys[] = {LABEL_THREAD_NAME, LABEL_THREAD_ID, LABEL_PROCESS_ID};
    const struct firefox_thread *thread = builder->view.thread;
    quern_profile *profile = builder->view.document->profile;
    uint32_t texts[] = {thread->name, thread->id, thread->process_id};
    struct label labels[COUNT_OF(keys)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (texts[i])
            TRY(build_text_label(profile, keys[i], word(builder, texts[i]), &labels[count++]));
    return build_label_set(profile, labels, count, id);
}

static quern_error *add_thread(struct builder *builder, const struct firefox_thread *thread)
{
    struct document *document = builder->view.document;
    int64_t costs[2], cpu_unit = cpu_unit_of(builder, thread);
    uint32_t events[2] = {0, builder->cpu_event};
    struct sample sample = {.costs = costs, .events = events, .event_count = cpu_unit ? 2 : 1};
    enum measure measure;
    TRY(enter_thread(builder, thread));
    TRY(measure_of(builder, &measure));
    for (enum measure earlier = 0; earlier < measure; earlier++)
        events[0] += document->has[earlier];
    if (document->reading->settings->keep_labels)
        TRY(add_labels(builder, &sample.labels));
    for (size_t i = 0; i < thread->samples.count; i++) {
        struct firefox_sample own = thread->samples.items[i];
        costs[0] = (int64_t)scale_rounded(own.weight, 1, measure == MEASURE_TIME ? 1 : CELL_UNIT);
        costs[1] = (int64_t)scale_rounded(own.cpu, cpu_unit, CELL_UNIT);
        if (costs_are_zero(costs, COUNT_OF(costs)))
            continue;
        TRY(find_stack(builder, own.stack, &sample.stack));
        TRY(clock_add_sample(document->reading->clock, &sample,
                             time_of(builder->view.file, thread, i)));
    }
    return NULL;
}

static quern_error *check_version(const struct document *document, const struct firefox *file)
{
    if (file->is_processed && file->version < OLDEST_VERSION)
        return error_new("its version %" PRId64
                         " is older than %d; open it in the Firefox Profiler, "
                         "and download it again",
                         file->version, OLDEST_VERSION);
    return warn(&document->profile->warnings, file->version > NEWEST_VERSION,
                "%s: its version %" PRId64 " is newer than %d, so quern may misread it",
                document->reading->input->name, file->version, NEWEST_VERSION);
}

static quern_error *look_up(struct builder *builder)
{
    const struct reading *reading = builder->symbolizer.reading;
    if (builder->has_nameless && !reading->settings->symbol_paths.symfs)
        return note(&reading->profile->warnings,
                    "%s: " SOME_ARE_NAMELESS "; --symfs / takes them from this machine's binaries",
                    reading->input->name);
    TRY(symbolizer_look_up(&builder->symbolizer));
    return symbolizer_note(&builder->symbolizer, SOME_ARE_NAMELESS);
}

quern_error *firefox_build(struct document *document, void *records)
{
    struct firefox *file = records;
    SCOPED(builder_free)
    struct builder builder = {
        {document, file}, .is_checking = true, .symbolizer = {document->reading}};
    TRY(check_version(document, file));
    for (size_t i = 0; i < file->processes.count && !file->is_processed; i++)
        sort_libraries(&file->processes.items[i]);
    TRY(check_threads(&builder));
    TRY(look_up(&builder));
    TRY(start_clock(document->reading->clock, file));
    TRY(add_events(&builder));
    TRY(build_text(document->profile, word(&builder, file->product),
                   &document->profile->origin.command));
    builder.is_checking = false;
    walked_free(&builder.of_shared);
    for (size_t i = 0; i < file->threads.count; i++)
        if (file->threads.items[i].samples.count)
            TRY(add_thread(&builder, &file->threads.items[i]));
    return NULL;
}
