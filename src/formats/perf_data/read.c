// The three forms of a recording: a file, a pipe, and a folder with a file for each of perf's
// threads.
#include <inttypes.h>
#include <unistd.h>

#include "base/number.h"
#include "base/workers.h"
#include "formats/perf_data/perf_data.h"
#include "formats/perf_data/script.h"
#include "formats/perf_data/tally.h"

#define MAGIC SPAN("PERFILE2")
#define MAGIC_REVERSED SPAN("2ELIFREP")
#define MAGIC_OF_OLD SPAN("PERFFILE")
enum { PIPE_HEADER_SIZE = 16 };

bool perf_data_detect(struct input *input)
{
    struct span start = input_peek(input, MAGIC.size);
    return span_starts_with(start, MAGIC) || span_starts_with(start, MAGIC_REVERSED) ||
           span_starts_with(start, MAGIC_OF_OLD);
}

struct reader {
    const struct reading *reading;
    struct seekable file;
    struct recording recording;
    struct record_order order;
    struct tally tally;
    const char *kernel_id; ///< Its build id, where samples are known to lie in it.
    ARRAY(struct input *) inputs;
    struct arena memory;
};

static void reader_free(struct reader *reader)
{
    tally_free(&reader->tally);
    order_free(&reader->order);
    for (size_t i = 0; i < reader->inputs.count; i++)
        input_close(reader->inputs.items[i]);
    array_free(&reader->inputs);
    arena_free(&reader->memory);
    recording_free(&reader->recording);
    seekable_close(&reader->file);
}

/// `path` is NULL for the records of the main file.
static quern_error *open_records(struct reader *reader, const char *path, struct progress *progress,
                                 struct input *input)
{
    const struct recording *recording = &reader->recording;
    return path ? input_open(input, path, progress)
                : input_open_part(input, &reader->file, recording->data_offset,
                                  recording->data_size, progress);
}

static quern_error *add_source(struct reader *reader, const char *path)
{
    struct input *input;
    TRY(arena_new(&reader->memory, &input, 1));
    TRY(array_push(&reader->inputs, input));
    TRY(open_records(reader, path, reader->reading->progress, input));
    TRY(order_add_source(&reader->order, input));
    if (!reader->recording.is_folder)
        return NULL;
    SCOPED(input_close) struct input preview = {0};
    TRY(open_records(reader, path, NULL, &preview));
    return order_preview_source(&reader->order, &preview);
}

static quern_error *add_files_of_threads(struct reader *reader)
{
    const char *main = reader->reading->input->path;
    struct span path = {0};
    for (size_t number = 0; main; number++) {
        TRY(arena_format(&reader->memory, &path, "%s.%zu", main, number));
        if (access(path.data, F_OK))
            break;
        TRY(add_source(reader, path.data));
    }
    return reader->inputs.count > 1
               ? NULL
               : error_new("this is one file of a recording by 'perf record --threads', whose "
                           "samples are in data.0 and others; name their folder, unpacked");
}

static quern_error *open_file(struct reader *reader)
{
    const struct reading *reading = reader->reading;
    TRY(seekable_open(&reader->file, reading->input));
    quern_error *error = recording_read_header(&reader->recording, &reader->file);
    if (error && !reader->recording.data_size)
        return input_explain(reading->input, error);
    TRY(reading_salvage(reading, error));
    reader->order.is_salvaged = reading->profile->origin.is_salvaged;
    if (reader->order.is_salvaged && !reader->recording.build_ids.count)
        TRY(note(&reading->profile->warnings, "the build ids are lost, so the names are wrong for "
                                              "any binary that was rebuilt since"));
    TRY(add_source(reader, NULL));
    return reader->recording.is_folder ? add_files_of_threads(reader) : NULL;
}

/// The kernel takes as long to list its symbols as a large recording takes to read, so the two
/// are done side by side where the header shows that the list will be needed.
static quern_error *count_or_list(void *context, size_t job)
{
    struct reader *reader = context;
    return job ? kernel_read_symbols(&reader->tally.kernel_symbols,
                                     &reader->reading->settings->symbol_paths, reader->kernel_id)
               : tally_samples(&reader->tally, &reader->order);
}

static quern_error *count_samples(struct reader *reader)
{
    struct input *input = reader->reading->input;
    struct span header = input_peek(input, PIPE_HEADER_SIZE);
    if (span_starts_with(header, MAGIC_OF_OLD))
        return error_new("it is in the format of perf before Linux 3.4; pipe in the output of "
                         "'perf script'");
    if (span_starts_with(header, MAGIC_REVERSED)) {
        TRY(seekable_open(&reader->file, input));
        return leave_to_perf(&reader->recording, "recordings of big-endian machines");
    }
    if (header.size >= PIPE_HEADER_SIZE && load_u64(header.data + MAGIC.size) == PIPE_HEADER_SIZE) {
        input_skip(input, PIPE_HEADER_SIZE);
        TRY(order_add_source(&reader->order, input));
    } else {
        TRY(open_file(reader));
    }
    if (!reader->reading->clock->only_measures)
        reader->kernel_id = recording_sampled_kernel(&reader->recording);
    return workers_run_each(count_or_list, reader, reader->kernel_id ? 2 : 1,
                            reader->reading->workers);
}

static quern_error *warn_of_recording(const struct reader *reader)
{
    const struct machine *machine = &reader->tally.machine;
    struct warnings *warnings = &reader->reading->profile->warnings;
    // Both kinds of record may tell of one loss.
    int64_t lost = (int64_t)MAX(machine->lost_records, machine->lost_samples),
            all = lost + MIN((int64_t)reader->tally.sample_count, INT64_MAX - lost);
    if (lost)
        TRY(warn(warnings, 1,
                 "%s: perf lost %s of %s samples (%s%%), so costs are too low; record with a lower "
                 "--freq or more --mmap-pages",
                 reader->reading->input->name, numeral_grouped(lost, 0).text,
                 numeral_grouped(all, 0).text,
                 numeral_grouped(scale_rounded(lost, 10000, all), 2).text));
    if (!machine->jit_dump || machine->has_injected_code)
        return NULL;
    return note(warnings, "the names in %s need 'perf inject --jit -i perf.data -o jit.data' first",
                machine->jit_dump);
}

quern_error *perf_data_read(const struct reading *reading)
{
    SCOPED(reader_free) struct reader reader = {reading};
    reader.order = (struct record_order){reading, &reader.recording};
    quern_error *error = count_samples(&reader);
    if (reader.recording.left_to_perf) {
        quern_error_free(error);
        return read_through_perf(reading, &reader.file, reader.recording.left_to_perf);
    }
    TRY(error);
    order_free(&reader.order);
    if (!reader.tally.rows.count)
        return error_new("it holds no samples; did the program run long enough to be sampled?");
    if (reading->clock->only_measures)
        return NULL;
    TRY(warn_of_recording(&reader));
    return tally_to_profile(&reader.tally, reading);
}
