// The fast path of a replay. Whether a record enters or leaves cannot be predicted, and each call
// looks a path up in a table larger than the cache. So records first become calls, without a
// branch, and then the calls find their paths, with many lookups under way at once.
#include "formats/xray/replay.h"

/// The calls that were open and may end in this batch, and then those that start in it.
enum { MOST_CALLS = 2 * REPLAY_BATCH + 2 };

struct calls {
    size_t old_count, count, innermost;
    uint32_t ids[MOST_CALLS], callers[MOST_CALLS], paths[MOST_CALLS];
    uint64_t ticks[MOST_CALLS], hashes[MOST_CALLS];
};

static void take_open_calls(struct calls *calls, const struct thread *thread, size_t most)
{
    // The root is always open.
    calls->old_count = 1 + MIN(thread->stack.count - 1, most);
    const struct open_call *open = thread->stack.items + thread->stack.count - calls->old_count;
    uint32_t i = 0;
    do {
        calls->ids[i] = open[i].id;
        calls->callers[i] = i ? i - 1 : 0;
        calls->paths[i] = open[i].cursor.path;
        calls->ticks[i] = 0;
        calls->hashes[i] = open[i].cursor.hash;
    } while (++i < calls->old_count);
}

/// Returns false if the clock steps back, or an exit is not that of the innermost call.
static bool pair_records(struct calls *calls, const struct record *records, size_t count,
                         uint64_t stamp)
{
    uint32_t next = (uint32_t)calls->old_count, current = next - 1, faults = 0;
    for (const struct record *record = records; record < records + count; record++) {
        uint32_t leaves = -(uint32_t)is_exit(record->kind);
        faults |= (record->stamp < stamp) | ((calls->ids[current] ^ record->id) & leaves);
        calls->ticks[current] += record->stamp - stamp;
        stamp = record->stamp;
        uint32_t caller = calls->callers[current];
        calls->ids[next] = record->id;
        calls->callers[next] = current;
        calls->ticks[next] = 0;
        current = (caller & leaves) | (next & ~leaves);
        next += 1 + leaves;
    }
    calls->count = next;
    calls->innermost = current;
    return !faults;
}

static quern_error *find_paths(struct calls *calls, struct xray_paths *paths)
{
    for (size_t i = calls->old_count; i < calls->count; i++) {
        calls->hashes[i] = hash_inward(calls->hashes[calls->callers[i]], calls->ids[i]);
        __builtin_prefetch(&paths->slots[first_slot(paths, calls->hashes[i])], 0, 2);
    }
    for (size_t i = calls->old_count; i < calls->count; i++)
        calls->paths[i] = xray_paths_guess(paths, calls->hashes[i]);
    for (size_t i = calls->old_count; i < calls->count; i++) {
        struct path_cursor cursor = {calls->hashes[i], calls->paths[calls->callers[i]]};
        if (path_is(&paths->paths.items[calls->paths[i]], cursor.path, calls->ids[i]))
            continue;
        TRY(xray_paths_find(paths, &cursor, calls->ids[i]));
        calls->paths[i] = cursor.path;
    }
    return NULL;
}

/// Ends the old calls that ended, and moves the new ones that did not onto the stack.
static quern_error *update_stack(struct calls *calls, struct replay *replay, struct thread *thread)
{
    struct open_call *old = thread->stack.items + thread->stack.count - calls->old_count;
    for (size_t i = 0; i < calls->old_count; i++)
        if (__builtin_add_overflow(old[i].ticks, calls->ticks[i], &old[i].ticks) && old[i].id)
            return error_overflow();
    size_t still_open = 0, call = calls->innermost;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): each call got its caller
    for (; call >= calls->old_count; call = calls->callers[call])
        still_open++;
    while (++call < calls->old_count)
        TRY(replay_pop(replay, thread));
    TRY(array_resize(&thread->stack, thread->stack.count + still_open));
    struct open_call *open = &array_last(&thread->stack);
    for (call = calls->innermost; call >= calls->old_count; call = calls->callers[call]) {
        *open-- = (struct open_call){{calls->hashes[call], calls->paths[call]},
                                     calls->ids[call],
                                     .ticks = calls->ticks[call]};
        calls->ids[call] = 0;
    }
    return NULL;
}

quern_error *replay_regular(struct replay *replay, const struct record *records, size_t count,
                            bool *is_done)
{
    struct thread *thread = &replay->threads.items[replay->thread];
    struct calls calls;
    take_open_calls(&calls, thread, count);
    *is_done = pair_records(&calls, records, count, thread->last_stamp);
    if (!*is_done)
        return NULL;
    thread->last_stamp = records[count - 1].stamp;
    TRY(find_paths(&calls, replay->paths));
    TRY(update_stack(&calls, replay, thread));
    for (size_t i = calls.old_count; i < calls.count; i++)
        if (calls.ids[i])
            TRY(path_add_call(&replay->paths->paths.items[calls.paths[i]], calls.ticks[i]));
    return NULL;
}
