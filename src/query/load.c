#include "query/load.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/transform/name_style.h"
#include "analysis/transform/reshape.h"
#include "base/workers.h"
#include "model/derived.h"
#include "model/events.h"
#include "model/remap.h"
#include "model/share.h"
#include "model/sum.h"

enum { LONGEST_BATCH = 256 };

/// A job: one file, or a batch of files whose format reads batches.
struct slot {
    const char *const *paths;
    size_t count;
    quern_profile profile;
    quern_error *error;
};

struct loader {
    quern_profile *sum;
    const struct load_settings *settings;
    const struct format_states *states;
    const char *const *paths;
    size_t count, taken, workers_per_file, batch_size;
    atomic_bool expects_batches;
    const char *first_empty;
    size_t empty_count;
    struct slot *slots;
};

quern_error *load_settings_style_names(struct load_settings *settings, const char *styles)
{
    TRY(name_styles_parse(styles, &settings->renames.name_styles));
    settings->read.splits_sources = settings->renames.name_styles & STYLE_SOURCE;
    settings->renames.name_styles &= ~(unsigned)STYLE_SOURCE;
    return NULL;
}

static const char *display_name(const char *path)
{
    return strcmp(path, "-") ? path : "standard input";
}

/// Leaves the profile empty if the input is.
static quern_error *read_input(struct reading *reading, const struct load_settings *settings,
                               const struct format_states *states)
{
    if (!input_peek(reading->input, 1).size)
        return input_take_fault(reading->input);
    TRY(format_read(reading, settings->format, states));
    return renames_apply(&settings->renames, reading->profile);
}

static quern_error *add_any_shape(quern_profile *into, quern_profile *from)
{
    if (into->shape == SHAPE_EMPTY || from->shape == SHAPE_EMPTY)
        return profile_add(into, from);
    if (into->shape != from->shape) {
        TRY(warn(&into->warnings, 1,
                 "some inputs hold stacks and others a call graph, so their sum is a graph without "
                 "exact stacks"));
        TRY(profile_to_graph(into));
        TRY(profile_to_graph(from));
    }
    // A reader may have kept more than was asked for. The records of graphs have to agree, but
    // stacks would only lose the files of their functions.
    if (into->shape == SHAPE_STACKS)
        into->graph.detail = from->graph.detail = MAX(into->graph.detail, from->graph.detail);
    TRY(profile_limit_detail(into, from->graph.detail));
    TRY(profile_limit_detail(from, into->graph.detail));
    return profile_add(into, from);
}

static quern_error *finish_sum(quern_profile *profile)
{
    TRY(graph_compact(&profile->graph));
    return derived_events_compute(profile);
}

static quern_error *note_added_heaps(quern_profile *profile)
{
    bool has_snapshot = false;
    for (size_t event = 0; event < event_count(profile) && profile->origin.inputs > 1; event++) {
        if (event_kind(profile, event) == EVENT_PEAK)
            return note(&profile->warnings,
                        "a peak is not a sum: each file's peak is found alone and then added, so "
                        "the total is only an upper bound of what they held at one time");
        has_snapshot |= event_kind(profile, event) == EVENT_SNAPSHOT;
    }
    return has_snapshot ? note(&profile->warnings,
                               "dumps of one process repeat each other, so their sum counts a "
                               "block many times; 'quern diff' shows what grew between two")
                        : NULL;
}

quern_error *load_profile(quern_profile *into, quern_profile *from)
{
    if (into->shape == SHAPE_EMPTY)
        return profile_add(into, from);
    TRY(derived_events_drop(into));
    TRY(derived_events_drop(from));
    TRY(add_any_shape(into, from));
    TRY(note_added_heaps(into));
    return finish_sum(into);
}

/// -1 for all but a regular file.
static off_t file_size(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISREG(status.st_mode)
               ? status.st_size
               : -1;
}

/// A wrong guess only costs time.
static bool seems_to_start_batch(const char *path)
{
    SCOPED(input_close) struct input input = {0};
    if (file_size(path) <= 0)
        return false;
    quern_error *error = input_open(&input, path, NULL);
    bool is_likely = false;
    for (size_t i = 0; i < format_count && !error; i++)
        is_likely |= formats[i].starts_batch && formats[i].starts_batch(&input);
    quern_error_free(error);
    return is_likely;
}

static bool take_job(void *context, size_t worker)
{
    struct loader *loader = context;
    struct slot *slot = &loader->slots[worker];
    size_t left = loader->count - loader->taken;
    size_t most = loader->expects_batches ? MIN(loader->batch_size, left) : 0, count = 0;
    slot->paths = loader->paths + loader->taken;
    // A batch may have to be read again, which a pipe does not allow.
    while (count < most && file_size(slot->paths[count]) > 0)
        count++;
    slot->count = MIN(MAX(count, 1), left);
    loader->taken += slot->count;
    return slot->count;
}

quern_error *pipe_copies_make(pipe_copies *copies, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (strcmp(paths[i], "-") != 0 &&
            (stat(paths[i], &status) || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
            continue;
        SCOPED(input_close) struct input input = {0};
        TRY(array_push(copies, (struct pipe_copy){paths[i]}));
        TRY(input_open(&input, paths[i], NULL));
        TRY(seekable_open(&array_last(copies).file, &input));
        if (!error_is_damage(input.fault))
            TRY(input_take_fault(&input));
        array_last(copies).file.damage = input_take_fault(&input);
    }
    return NULL;
}

void pipe_copies_free(pipe_copies *copies)
{
    for (size_t i = 0; i < copies->count; i++)
        seekable_close(&copies->items[i].file);
    array_free(copies);
}

static quern_error *open_path(struct reading *reading, const char *path,
                              const struct load_settings *settings, struct arena *arena)
{
    for (size_t i = 0; i < settings->copies.count; i++) {
        const struct pipe_copy *copy = &settings->copies.items[i];
        if (!strcmp(copy->path, path))
            return input_open_part(reading->input, &copy->file, 0, copy->file.size, NULL);
    }
    TRY(format_open(reading->input, path, reading->progress, arena));
    reading->path = reading->input->path   ? reading->input->path
                    : can_load_again(path) ? path
                                           : NULL;
    return NULL;
}

static void read_job(void *context, size_t worker)
{
    struct loader *loader = context;
    struct slot *slot = &loader->slots[worker];
    const struct load_settings *settings = loader->settings;
    SCOPED_ARENA(scratch);
    struct input input = {0};
    struct reading reading = {
        .input = &input,
        .profile = &slot->profile,
        .settings = &settings->read,
        .workers = loader->workers_per_file,
        .batch = slot->paths + 1,
        .batch_count = slot->count - 1,
        .progress = settings->progress,
    };
    profile_clear(&slot->profile);
    slot->error = open_path(&reading, slot->paths[0], settings, &scratch);
    if (!slot->error)
        slot->error = read_input(&reading, settings, loader->states);
    input_close(&input);
}

static quern_error *add_job(struct loader *loader, struct slot *slot)
{
    const char *name = display_name(slot->paths[0]), *format = slot->profile.origin.format;
    quern_error *error = slot->error;
    slot->error = NULL;
    if (!error && slot->profile.shape == SHAPE_EMPTY && !loader->empty_count++)
        loader->first_empty = name;
    loader->expects_batches = format && format_named(format)->starts_batch;
    timeline_set_input(&slot->profile.stacks.timeline, (uint32_t)loader->sum->origin.inputs);
    const struct load_settings *settings = loader->settings;
    if (!error && settings->take_input && slot->profile.shape != SHAPE_EMPTY)
        error = settings->take_input(settings->context, loader->sum->origin.inputs, &slot->profile);
    if (!error)
        error = add_any_shape(loader->sum, &slot->profile);
    if (settings->progress)
        settings->progress->files += slot->count;
    return error_at(error, "%s", name);
}

static quern_error *join_job(void *context, size_t worker)
{
    struct loader *loader = context;
    struct slot *slot = &loader->slots[worker];
    if (slot->count == 1 || (!slot->error && slot->profile.origin.inputs == slot->count))
        return add_job(loader, slot);
    quern_error_free(slot->error);
    slot->error = NULL;
    const char *const *end = slot->paths + slot->count;
    for (slot->count = 1; slot->paths < end; slot->paths++) {
        read_job(loader, worker);
        TRY(add_job(loader, slot));
    }
    return NULL;
}

static void announce(struct progress *progress, const char *const *paths, size_t count)
{
    uint64_t bytes = 0;
    bool is_known = true;
    for (size_t i = 0; i < count && is_known; i++) {
        off_t size = file_size(paths[i]);
        is_known = size >= 0;
        bytes += (uint64_t)size;
    }
    progress->bytes = progress->files = 0;
    progress->bytes_in_all = is_known ? bytes : 0;
    progress->files_in_all = count;
}

static quern_error *refuse_empty(const char *name)
{
    quern_error *error = error_new("the file is empty; did the profiled program run to its end?");
    return error_at(error_of_kind(ERROR_EMPTY, error), "%s", name);
}

static size_t worker_count(const struct load_settings *settings)
{
    return settings->workers ? MIN(settings->workers, MAX_WORKERS) : workers_available();
}

static quern_error *load_once(quern_profile *profile, const char *const *paths, size_t count,
                              const struct load_settings *settings,
                              const struct format_states *states)
{
    static const struct job_steps steps = {take_job, read_job, join_job};
    if (!count)
        return error_usage("there is no profile to read");
    TRY(derived_events_drop(profile));
    size_t workers = worker_count(settings), side_by_side = MIN(workers, count);
    struct loader loader = {
        .sum = profile,
        .settings = settings,
        .states = states,
        .paths = paths,
        .count = count,
        .workers_per_file = workers / side_by_side,
        .batch_size = settings->take_input ? 0 : MIN((count - 1) / side_by_side + 1, LONGEST_BATCH),
        .expects_batches = count > side_by_side && seems_to_start_batch(paths[0]),
        .slots = calloc(side_by_side, sizeof *loader.slots),
    };
    if (!loader.slots)
        return error_no_memory();
    if (settings->progress)
        announce(settings->progress, paths, count);
    quern_error *error = workers_run(&steps, &loader, side_by_side);
    for (size_t i = 0; i < side_by_side; i++) {
        profile_clear(&loader.slots[i].profile);
        quern_error_free(loader.slots[i].error);
    }
    free(loader.slots);
    TRY(error);
    if (loader.empty_count == count)
        return refuse_empty(loader.first_empty);
    TRY(warn(&profile->warnings, loader.empty_count, "%s: skipped, since the file is empty",
             loader.first_empty));
    // Those that are taken one by one are runs, of which a mean is wanted.
    if (!settings->take_input)
        TRY(note_added_heaps(profile));
    return error_at(finish_sum(profile), "%s", display_name(paths[0]));
}

quern_error *load_paths(quern_profile *profile, const char *const *paths, size_t count,
                        const struct load_settings *settings)
{
    SCOPED(formats_end) struct format_states states = {0};
    TRY(formats_begin(&states, &settings->read));
    bool was_empty = profile->shape == SHAPE_EMPTY;
    TRY(load_once(profile, paths, count, settings, &states));
    if (count == 1 || !was_empty || !formats_want_retry(&states))
        return NULL;
    bool can_read_again = true;
    for (size_t i = 0; i < count && can_read_again; i++)
        can_read_again = can_load_again(paths[i]);
    profile_clear(profile);
    TRY(formats_retry(&states, can_read_again, &profile->warnings));
    return load_once(profile, paths, count, settings, &states);
}

static quern_error *measure_path(const char *path, const struct load_settings *settings,
                                 const struct format_states *states, struct interval *extent)
{
    SCOPED_ARENA(scratch);
    SCOPED_PROFILE(unused);
    SCOPED(input_close) struct input input = {0};
    struct reading reading = {&input, &unused, &settings->read, worker_count(settings)};
    TRY(open_path(&reading, path, settings, &scratch));
    return input_peek(&input, 1).size ? format_measure(&reading, settings->format, states, extent)
                                      : input_take_fault(&input);
}

quern_error *load_extent(const char *const *paths, size_t count,
                         const struct load_settings *settings, struct interval *extent)
{
    SCOPED(formats_end) struct format_states states = {0};
    TRY(formats_begin(&states, &settings->read));
    *extent = (struct interval){INT64_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        struct interval own = *extent;
        TRY(error_at(measure_path(paths[i], settings, &states, &own), "%s",
                     display_name(paths[i])));
        *extent = (struct interval){MIN(extent->from, own.from), MAX(extent->to, own.to)};
    }
    extent->from = MIN(extent->from, extent->to);
    return NULL;
}

quern_error *load_memory(quern_profile *profile, const char *name, struct span bytes,
                         const struct load_settings *settings)
{
    SCOPED(formats_end) struct format_states states = {0};
    TRY(formats_begin(&states, &settings->read));
    SCOPED_PROFILE(fresh);
    SCOPED(input_close) struct input input = {0};
    if (settings->progress) {
        settings->progress->bytes_in_all = bytes.size;
        settings->progress->files_in_all = 1;
    }
    quern_error *error = input_open_memory(&input, name, bytes, settings->progress);
    if (!error)
        error =
            read_input(&(struct reading){&input, &fresh, &settings->read, worker_count(settings)},
                       settings, &states);
    if (!error)
        error = fresh.shape == SHAPE_EMPTY ? refuse_empty(name) : finish_sum(&fresh);
    if (!error)
        error = load_profile(profile, &fresh);
    return error_at(error, "%s", name);
}

/// Leaves out what a reader would have.
static quern_error *copy_input(quern_profile *copy, const quern_profile *whole,
                               const struct load_settings *settings)
{
    TRY((settings->read.time.timeline ? profile_share : profile_share_sum)(copy, whole));
    TRY(profile_limit_detail(copy, settings->read.detail));
    TRY(profile_own_tables(copy));
    TRY(profile_own_costs(copy));
    if (!settings->read.keep_labels && copy->shape == SHAPE_STACKS)
        TRY(stacks_drop_labels(copy));
    TRY(derived_events_drop(copy));
    return renames_apply(&settings->renames, copy);
}

static quern_error *load_copies(quern_profile *profile, struct inputs inputs,
                                const struct load_settings *settings)
{
    for (size_t i = 0; i < inputs.count; i++) {
        SCOPED_PROFILE(copy);
        if (!event_count(inputs.profiles[i]))
            return error_usage("the profile is empty");
        TRY(copy_input(&copy, inputs.profiles[i], settings));
        if (settings->take_input)
            TRY(settings->take_input(settings->context, i, &copy));
        TRY(add_any_shape(profile, &copy));
    }
    return inputs.count ? finish_sum(profile) : error_usage("there is no profile");
}

quern_error *load_inputs(quern_profile *profile, struct inputs inputs,
                         const struct load_settings *settings)
{
    return inputs.profiles ? load_copies(profile, inputs, settings)
           : inputs.bytes  ? load_memory(profile, inputs.paths[0], *inputs.bytes, settings)
                           : load_paths(profile, inputs.paths, inputs.count, settings);
}

bool can_load_again(const char *path)
{
    return file_size(path) >= 0;
}
