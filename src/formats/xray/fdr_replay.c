// Where only sums are asked for, the threads of the log are replayed side by side, each into paths
// of its own, and those are added up.
#include "base/digraph.h"
#include "base/workers.h"
#include "formats/xray/fdr.h"
#include "formats/xray/xray.h"

/// Threads with fewer bytes are replayed together.
enum { LEAST_JOB_SIZE = 1 << 20 };

static void log_free(struct fdr_log *log)
{
    seekable_close(&log->file);
    array_free(&log->buffers);
}

static int compare_buffers(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct buffer *left = a, *right = b;
    if (left->seconds != right->seconds)
        return ORDER(left->seconds, right->seconds);
    if (left->microseconds != right->microseconds)
        return ORDER(left->microseconds, right->microseconds);
    return left->first_stamp != right->first_stamp ? ORDER(left->first_stamp, right->first_stamp)
                                                   : ORDER(left->start, right->start);
}

static uint64_t clock_after_metadata(const struct fdr_log *log, const char *record, uint64_t clock)
{
    enum metadata kind = metadata_kind(record);
    if (kind == NEW_CPU || kind == CLOCK_WRAP)
        return load_u64(record + (kind == NEW_CPU ? CPU_STAMP_AT : VALUE_AT));
    bool has_step =
        kind == TYPED_EVENT || (kind == CUSTOM_EVENT && log->version >= VERSION_WITH_EVENT_STEPS);
    return clock + (has_step ? load_u32(record + EVENT_STEP_AT) : 0);
}

/// Decodes up to `room` function records from the start of `bytes`, and returns how many.
static size_t decode_functions(struct span bytes, struct record *records, size_t room,
                               uint64_t *clock)
{
    size_t count = 0;
    uint64_t stamp = *clock;
    for (room = MIN(room, bytes.size / FUNCTION_SIZE); count < room; count++) {
        uint32_t word = load_u32(bytes.data + count * FUNCTION_SIZE);
        if (word & IS_METADATA || !(word >> ID_SHIFT))
            break;
        stamp += load_u32(bytes.data + count * FUNCTION_SIZE + STEP_AT);
        records[count] = (struct record){stamp, word >> ID_SHIFT, word >> KIND_SHIFT & KIND_MASK};
    }
    *clock = stamp;
    return count;
}

static quern_error *replay_buffer(const struct fdr_log *log, const struct buffer *buffer,
                                  struct file_window *window, struct replay *replay)
{
    uint64_t clock = 0;
    struct record batch[REPLAY_BATCH];
    size_t count = 0;
    TRY(replay_thread(replay, buffer->owner));
    for (uint64_t at = buffer->start; at < buffer->end;) {
        struct span bytes;
        TRY(file_window_show(window, at, buffer->end, METADATA_SIZE, &bytes));
        size_t decoded = decode_functions(bytes, batch + count, REPLAY_BATCH - count, &clock);
        at += decoded * FUNCTION_SIZE;
        if ((count += decoded) == REPLAY_BATCH) {
            TRY(replay_records(replay, batch, count));
            count = 0;
        }
        if (decoded)
            continue;
        if (bytes.size < METADATA_SIZE || !(bytes.data[0] & IS_METADATA))
            return error_new("the file changed while it was read");
        clock = clock_after_metadata(log, bytes.data, clock);
        at += record_size(bytes.data, METADATA_SIZE);
    }
    return replay_records(replay, batch, count);
}

static quern_error *replay_in_order(const struct fdr_log *log, struct replay *replay)
{
    SCOPED(file_window_free)
    struct file_window window = {&log->file, replay->paths->reading->progress};
    for (size_t i = 0; i < log->buffers.count; i++)
        TRY(replay_buffer(log, &log->buffers.items[i], &window, replay));
    return NULL;
}

struct job {
    uint32_t first, end; ///< Among the members of `threads`.
    struct xray_paths paths;
    struct replay replay;
    quern_error *error;
    struct worker_gap gap;
};

struct dealer {
    const struct fdr_log *log;
    const struct reading *reading;
    struct replay *sum;
    struct buckets threads; ///< Of buffers.
    uint32_t next_thread;
    struct job jobs[MAX_WORKERS];
};

static void job_free(struct job *job)
{
    replay_free(&job->replay);
    xray_paths_free(&job->paths);
    quern_error_free(job->error);
    *job = (struct job){0};
}

static void dealer_free(struct dealer *dealer)
{
    for (size_t i = 0; i < MAX_WORKERS; i++)
        job_free(&dealer->jobs[i]);
}

static bool take_threads(void *context, size_t worker)
{
    struct dealer *dealer = context;
    struct job *job = &dealer->jobs[worker];
    const struct buckets *threads = &dealer->threads;
    job->first = job->end = threads->starts[dealer->next_thread];
    for (uint64_t size = 0; size < LEAST_JOB_SIZE && dealer->next_thread < threads->count;) {
        for (dealer->next_thread++; job->end < threads->starts[dealer->next_thread]; job->end++) {
            const struct buffer *buffer = &dealer->log->buffers.items[threads->members[job->end]];
            size += buffer->end - buffer->start;
        }
    }
    return job->first < job->end;
}

static quern_error *replay_job(const struct dealer *dealer, struct job *job)
{
    const struct fdr_log *log = dealer->log;
    SCOPED(file_window_free) struct file_window window = {&log->file, dealer->reading->progress};
    TRY(replay_start(&job->replay, &job->paths, dealer->reading));
    for (uint32_t i = job->first; i < job->end; i++)
        TRY(replay_buffer(log, &log->buffers.items[dealer->threads.members[i]], &window,
                          &job->replay));
    return replay_end_calls(&job->replay);
}

static void replay_threads(void *context, size_t worker)
{
    struct dealer *dealer = context;
    dealer->jobs[worker].error = replay_job(dealer, &dealer->jobs[worker]);
}

static quern_error *add_threads(void *context, size_t worker)
{
    struct dealer *dealer = context;
    struct job *job = &dealer->jobs[worker];
    quern_error *error = job->error ? job->error : replay_add(dealer->sum, &job->replay);
    job->error = NULL;
    job_free(job);
    return error;
}

static quern_error *replay_side_by_side(const struct fdr_log *log, struct replay *replay)
{
    static const struct job_steps steps = {take_threads, replay_threads, add_threads};
    const struct reading *reading = replay->paths->reading;
    SCOPED_ARENA(scratch);
    SCOPED_SET(struct thread_key) owners = {0};
    SCOPED(dealer_free) struct dealer dealer = {log, reading, replay};
    uint32_t *owner_of;
    TRY(arena_new(&scratch, &owner_of, log->buffers.count));
    for (size_t i = 0; i < log->buffers.count; i++)
        TRY(set_intern(&owners, &log->buffers.items[i].owner, &owner_of[i]));
    TRY(buckets_fill(&dealer.threads, &scratch, owners.count, owner_of, log->buffers.count));
    return workers_run(&steps, &dealer,
                       log->file.size > LEAST_JOB_SIZE ? MIN(reading->workers, owners.count) : 1);
}

quern_error *xray_fdr_read(struct replay *replay)
{
    const struct reading *reading = replay->paths->reading;
    struct span header = input_peek(reading->input, XRAY_HEADER_SIZE);
    SCOPED(log_free)
    struct fdr_log log = {.file.is_limited = true,
                          .version = load_u16(header.data),
                          .buffer_size = load_u64(header.data + XRAY_LOG_BUFFER_SIZE_AT)};
    TRY(seekable_open(&log.file, reading->input));
    TRY(reading_salvage(reading, fdr_index(&log, replay->paths)));
    sort_items(log.buffers.items, log.buffers.count, sizeof(struct buffer), compare_buffers, NULL);
    TRY(replay_only_sums(replay) ? replay_side_by_side(&log, replay)
                                 : replay_in_order(&log, replay));
    return warn(&reading->profile->warnings, log.typed_events,
                "%s has a typed event, for each of which the runtime loses up to two records",
                reading->input->name);
}
