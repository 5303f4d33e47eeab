// Each thread has a stack of open calls, and the ticks between two records go to the innermost.
// Records get lost, so an exit also ends the calls above its own, and one without an open call is
// ignored. Batches without such faults take the faster path in regular.c.
#include "formats/xray/replay.h"

#include "formats/xray/timed.h"

quern_error *replay_thread(struct replay *replay, struct thread_key key)
{
    TRY(xray_paths_thread(replay->paths, key, &replay->thread));
    if (replay->thread < replay->threads.count)
        return NULL;
    TRY(array_push(&replay->threads, (struct thread){.counted = 1}));
    return array_push(&array_last(&replay->threads).stack,
                      (struct open_call){replay->paths->roots.items[replay->thread]});
}

static quern_error *find_count(struct replay *replay, uint32_t id, uint32_t **count)
{
    struct thread_function key = {replay->thread, id};
    uint32_t place;
    TRY(set_intern(&replay->counted, &key, &place));
    TRY(array_resize(&replay->open_counts, replay->counted.count));
    *count = &replay->open_counts.items[place];
    return NULL;
}

quern_error *replay_pop(struct replay *replay, struct thread *thread)
{
    const struct open_call *call = &thread->stack.items[--thread->stack.count];
    struct path *path = &replay->paths->paths.items[call->cursor.path];
    TRY(path_add_call(path, call->ticks));
    path->calls -= call->is_outside;
    if (thread->counted <= thread->stack.count)
        return NULL;
    uint32_t *count;
    TRY(find_count(replay, call->id, &count));
    --*count;
    thread->counted--;
    return NULL;
}

static quern_error *keep_duration(struct xray_paths *paths, const struct open_call *call,
                                  uint64_t stamp)
{
    TRY(input_check_held(paths->reading->input, ++paths->duration_count * sizeof(int64_t)));
    if (call->cursor.path >= paths->durations.count)
        TRY(array_resize(&paths->durations, paths->paths.count));
    return array_push(&paths->durations.items[call->cursor.path],
                      (int64_t)MIN(stamp - MIN(call->entered, stamp), INT64_MAX));
}

/// Calls are counted only once an exit does not fit, and then only once each.
static quern_error *is_open(struct replay *replay, struct thread *thread, uint32_t id,
                            bool *is_found)
{
    uint32_t *count;
    for (; thread->counted < thread->stack.count; thread->counted++) {
        TRY(find_count(replay, thread->stack.items[thread->counted].id, &count));
        ++*count;
    }
    TRY(find_count(replay, id, &count));
    *is_found = *count > 0;
    return NULL;
}

static quern_error *leave(struct replay *replay, struct thread *thread, struct record record)
{
    bool is_found = array_last(&thread->stack).id == record.id;
    if (!is_found)
        TRY(is_open(replay, thread, record.id, &is_found));
    replay->stray_exits += !is_found;
    for (bool goes_on = is_found; goes_on;) {
        goes_on = array_last(&thread->stack).id != record.id;
        replay->skipped_exits += goes_on;
        if (replay->paths->reading->settings->keep_durations &&
            !array_last(&thread->stack).is_outside)
            TRY(keep_duration(replay->paths, &array_last(&thread->stack), record.stamp));
        TRY(replay_pop(replay, thread));
    }
    return NULL;
}

static quern_error *replay_record(struct replay *replay, struct record record)
{
    struct thread *thread = &replay->threads.items[replay->thread];
    struct open_call *call = &array_last(&thread->stack);
    struct clock *clock = replay->paths->reading->clock;
    bool is_timed = clock_is_wanted(clock);
    if (record.stamp < thread->last_stamp)
        replay->steps_back++;
    else if (is_timed)
        TRY(timed_charge(clock, call, thread->last_stamp, record.stamp));
    else
        TRY(call_add_ticks(call, record.stamp - thread->last_stamp));
    thread->last_stamp = record.stamp;
    if (is_exit(record.kind))
        return leave(replay, thread, record);
    struct open_call callee = {.id = record.id, .entered = record.stamp};
    TRY(xray_paths_descend(replay->paths, &call->cursor, record.id, &callee.cursor));
    if (is_timed)
        TRY(timed_enter(clock, &callee));
    return array_push(&thread->stack, callee);
}

bool replay_only_sums(const struct replay *replay)
{
    const struct reading *reading = replay->paths->reading;
    return !reading->settings->keep_durations && !reading->settings->portable &&
           !clock_is_wanted(reading->clock);
}

static quern_error *replay_each(struct replay *replay, const struct record *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        TRY(replay_record(replay, records[i]));
    return NULL;
}

quern_error *replay_paired(struct replay *replay, const struct record *records, size_t count,
                           const struct calls *calls)
{
    bool is_done;
    TRY(replay_regular(replay, calls, &is_done));
    return is_done ? NULL : replay_each(replay, records, count);
}

quern_error *replay_records(struct replay *replay, const struct record *records, size_t count)
{
    if (replay->paths->reading->clock->only_measures) {
        timed_measure(replay, records, count);
        return NULL;
    }
    if (!replay_only_sums(replay))
        return replay_each(replay, records, count);
    for (size_t first = 0; first < count; first += REPLAY_BATCH) {
        size_t size = MIN(count - first, REPLAY_BATCH);
        struct calls calls;
        pair_records(&calls, records + first, size);
        TRY(replay_paired(replay, records + first, size, &calls));
    }
    return NULL;
}

quern_error *replay_end_calls(struct replay *replay)
{
    for (replay->thread = 0; replay->thread < replay->threads.count; replay->thread++)
        for (struct thread *thread = &replay->threads.items[replay->thread];
             thread->stack.count > 1; replay->endless_calls++)
            TRY(replay_pop(replay, thread));
    return NULL;
}

quern_error *replay_add(struct replay *into, struct replay *from)
{
    into->steps_back += from->steps_back;
    into->stray_exits += from->stray_exits;
    into->skipped_exits += from->skipped_exits;
    into->endless_calls += from->endless_calls;
    return xray_paths_take(into->paths, from->paths);
}

static quern_error *finish(struct replay *replay)
{
    struct warnings *warnings = &replay->paths->reading->profile->warnings;
    const char *name = replay->paths->reading->input->name;
    TRY(replay_end_calls(replay));
    TRY(warn(warnings, replay->steps_back,
             "%s: a thread's clock steps back, as after a fork; no time is charged for that",
             name));
    TRY(warn(warnings, replay->stray_exits,
             "%s: ignored an exit without an entry, as when tracing starts late or the ring wraps",
             name));
    TRY(warn(warnings, replay->skipped_exits,
             "%s: a call has no exit, as after an exception or longjmp, and ends with an outer one",
             name));
    TRY(warn(warnings, replay->endless_calls,
             "%s: a call never returns, and ends at its thread's last record", name));
    return xray_paths_finish(replay->paths);
}

quern_error *replay_start(struct replay *replay, struct xray_paths *paths,
                          const struct reading *reading)
{
    *replay = (struct replay){paths, .first_stamp = UINT64_MAX};
    TRY(xray_paths_start(paths, reading));
    paths->shares_root = !reading->settings->keep_labels;
    return NULL;
}

void replay_free(struct replay *replay)
{
    for (size_t i = 0; i < replay->threads.count; i++)
        array_free(&replay->threads.items[i].stack);
    array_free(&replay->threads);
    set_free(&replay->counted);
    array_free(&replay->open_counts);
}

quern_error *replay_input(const struct reading *reading,
                          quern_error *(*read)(struct replay *replay))
{
    SCOPED(xray_paths_free) struct xray_paths paths = {0};
    SCOPED(replay_free) struct replay replay = {0};
    TRY(xray_add_event(reading->profile));
    TRY(replay_start(&replay, &paths, reading));
    quern_error *error = read(&replay);
    TRY(reading_salvage_if(reading, paths.paths.count > 0, error));
    return reading->clock->only_measures
               ? clock_begin(reading->clock, replay.first_stamp, paths.frequency)
               : finish(&replay);
}
