// Each buffer starts with its length, so one worker hops from buffer to buffer, and all check the
// records within.
#include <stdlib.h>

#include "base/workers.h"
#include "formats/xray/fdr.h"
#include "formats/xray/xray.h"

enum { JOB_SIZE = 1 << 20, RUN_RECORDS = 32 };

struct checked_buffer {
    struct buffer buffer;
    uint64_t length; ///< As the file states it.
};

struct job {
    ARRAY(struct checked_buffer) buffers;
    struct file_window window;
    uint64_t size, typed_events;
    uint32_t unknown_id; ///< The first that the given names lack, or 0.
    uint64_t unknown_at;
    quern_error *error; ///< It follows the sound records of the last buffer.
    struct worker_gap gap;
};

struct indexer {
    struct fdr_log *log;
    struct xray_paths *paths;
    const struct reading *reading;
    uint32_t sound_ids; ///< The given names have all below this.
    uint64_t next;      ///< Where the next buffer starts.
    struct job jobs[MAX_WORKERS];
};

static quern_error *check_metadata(const struct fdr_log *log, const char *record,
                                   struct buffer *buffer)
{
    switch (metadata_kind(record)) {
    case NEW_BUFFER:
        buffer->owner.thread = load_u32(record + VALUE_AT);
        return NULL;
    case PROCESS_ID:
        buffer->owner.process =
            log->version >= VERSION_WITH_PROCESS ? load_u32(record + VALUE_AT) : 0;
        return NULL;
    case WALL_TIME:
        buffer->seconds = load_u64(record + VALUE_AT);
        buffer->microseconds = load_u32(record + MICROSECONDS_AT);
        return NULL;
    case NEW_CPU:
        buffer->first_stamp =
            buffer->has_clock ? buffer->first_stamp : load_u64(record + CPU_STAMP_AT);
        buffer->has_clock = true;
        return NULL;
    case CLOCK_WRAP:
    case CUSTOM_EVENT:
    case CALL_ARGUMENT:
    case TYPED_EVENT:
        return NULL;
    default:
        return error_damage("this kind of record has no place in a buffer");
    }
}

static quern_error *check_function(const struct indexer *indexer, struct job *job, uint32_t word,
                                   const struct buffer *buffer)
{
    if ((word >> KIND_SHIFT & KIND_MASK) > RECORD_ENTRY_WITH_ARGUMENT || !(word >> ID_SHIFT))
        return error_damage("this is no function record");
    if (!buffer->has_clock)
        return error_damage("a function record comes before its buffer's clock is set");
    if (!job->unknown_id && word >> ID_SHIFT >= indexer->sound_ids &&
        xray_names_lack(xray_given_names(indexer->reading), word >> ID_SHIFT)) {
        job->unknown_id = word >> ID_SHIFT;
        job->unknown_at = buffer->end;
    }
    return NULL;
}

/// The fast path of check_function(): whether a whole run of records passes it.
static bool is_sound_run(const char *records, uint32_t sound_ids)
{
    enum { NEVER_SET = IS_METADATA | (KIND_MASK & ~RECORD_ENTRY_WITH_ARGUMENT) << KIND_SHIFT };
    uint32_t faults = 0;
    for (size_t i = 0; i < RUN_RECORDS; i++) {
        uint32_t word = load_u32(records + i * FUNCTION_SIZE);
        faults |= (word & NEVER_SET) | ((word >> ID_SHIFT) - 1 >= sound_ids - 1);
    }
    return !faults;
}

static size_t sound_runs_size(struct span records, uint32_t sound_ids)
{
    size_t size = 0;
    while (records.size - size >= RUN_RECORDS * FUNCTION_SIZE &&
           is_sound_run(records.data + size, sound_ids))
        size += RUN_RECORDS * FUNCTION_SIZE;
    return size;
}

/// Moves `buffer->end` from its start as far as the records are sound.
static quern_error *check_buffer(const struct indexer *indexer, struct job *job,
                                 struct buffer *buffer, uint64_t length)
{
    const struct fdr_log *log = indexer->log;
    uint64_t in_file = log->file.size - buffer->start, limit = buffer->start + MIN(length, in_file),
             typed_before = job->typed_events;
    while (buffer->end < limit) {
        struct span records;
        TRY(file_window_show(&job->window, buffer->end, limit, METADATA_SIZE, &records));
        const char *record = records.data;
        bool is_metadata = record[0] & IS_METADATA;
        uint64_t left = limit - buffer->end,
                 size = buffer->has_clock && !indexer->reading->settings->portable
                            ? sound_runs_size(records, indexer->sound_ids)
                            : 0;
        buffer->end += size;
        if (size)
            continue;
        size = record_size(record, left);
        job->typed_events += is_metadata && metadata_kind(record) == TYPED_EVENT;
        if (size > METADATA_SIZE + (uint64_t)INT32_MAX)
            return error_damage("this event has a negative size");
        // The runtime counts too few bytes for a typed event, and so cuts the buffer short.
        if (size > left && length <= in_file && job->typed_events > typed_before)
            return NULL;
        if (size > left)
            return error_damage("this record runs past the end of %s",
                                length <= in_file ? "its buffer" : "the file");
        if (is_metadata && metadata_kind(record) == END_OF_BUFFER && log->version == 1 &&
            length <= in_file)
            return NULL;
        TRY(is_metadata ? check_metadata(log, record, buffer)
                        : check_function(indexer, job, load_u32(record), buffer));
        buffer->end += size;
    }
    return length <= in_file ? NULL : error_damage("the file ends inside a buffer");
}

static quern_error *hop(struct indexer *indexer, struct job *job)
{
    const struct fdr_log *log = indexer->log;
    uint64_t at = indexer->next, length = log->buffer_size;
    if (log->version >= VERSION_WITH_EXTENTS) {
        struct span record;
        TRY(file_window_show(&job->window, at, at + METADATA_SIZE, METADATA_SIZE, &record));
        if (record.size < METADATA_SIZE ||
            record.data[0] != (BUFFER_EXTENTS << KIND_SHIFT | IS_METADATA))
            return input_error_at_byte(indexer->reading->input, at,
                                       error_damage("no whole record starts a buffer here"));
        length = load_u64(record.data + VALUE_AT);
        at += METADATA_SIZE;
    }
    indexer->next = at + MIN(length, log->file.size - at);
    return array_push(&job->buffers, (struct checked_buffer){{.start = at, .end = at}, length});
}

static bool take_buffers(void *context, size_t worker)
{
    struct indexer *indexer = context;
    struct job *job = &indexer->jobs[worker];
    uint64_t start = indexer->next, end = indexer->log->file.size;
    job->buffers.count = job->typed_events = job->unknown_id = 0;
    while (indexer->next < MIN(start + JOB_SIZE, end) && !job->error)
        job->error = hop(indexer, job);
    job->size = indexer->next - start;
    if (job->error)
        indexer->next = end;
    return start < end;
}

static void check_buffers(void *context, size_t worker)
{
    struct indexer *indexer = context;
    struct job *job = &indexer->jobs[worker];
    for (size_t i = 0; i < job->buffers.count; i++) {
        struct checked_buffer *checked = &job->buffers.items[i];
        quern_error *error = check_buffer(indexer, job, &checked->buffer, checked->length);
        if (!error)
            continue;
        job->error = error_first(
            input_error_at_byte(indexer->reading->input, checked->buffer.end, error), job->error);
        job->buffers.count = i + 1;
    }
}

static quern_error *list_buffers(void *context, size_t worker)
{
    struct indexer *indexer = context;
    struct job *job = &indexer->jobs[worker];
    const struct reading *reading = indexer->reading;
    if (job->unknown_id)
        TRY(input_error_at_byte(reading->input, job->unknown_at,
                                xray_paths_check_id(indexer->paths, job->unknown_id)));
    indexer->log->typed_events += job->typed_events;
    for (size_t i = 0; i < job->buffers.count; i++)
        if (job->buffers.items[i].buffer.has_clock)
            TRY(array_push(&indexer->log->buffers, job->buffers.items[i].buffer));
    // A copy was counted while it was made.
    TRY(progress_advance(reading->progress, reading->input->path ? job->size : 0));
    quern_error *error = job->error;
    job->error = NULL;
    return error;
}

static void indexer_free(struct indexer *indexer)
{
    for (struct job *job = indexer->jobs; job < indexer->jobs + MAX_WORKERS; job++) {
        array_free(&job->buffers);
        file_window_free(&job->window);
        quern_error_free(job->error);
    }
}

quern_error *fdr_index(struct fdr_log *log, struct xray_paths *paths)
{
    static const struct job_steps steps = {take_buffers, check_buffers, list_buffers};
    const struct reading *reading = paths->reading;
    if (log->version == 1 && log->buffer_size < METADATA_SIZE)
        return input_error_at_byte(reading->input, XRAY_LOG_BUFFER_SIZE_AT,
                                   error_new("this is no size of a buffer"));
    SCOPED(indexer_free)
    struct indexer indexer = {log, paths, reading, xray_sound_ids(xray_given_names(reading)),
                              XRAY_HEADER_SIZE};
    for (size_t i = 0; i < MAX_WORKERS; i++)
        indexer.jobs[i].window = (struct file_window){&log->file, reading->progress};
    return workers_run(&steps, &indexer, log->file.size > JOB_SIZE ? reading->workers : 1);
}
