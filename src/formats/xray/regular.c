// The fast path of a replay. Each call looks a path up in a table larger than the cache. So records
// first become calls, and then the calls find their paths, with many lookups under way at once.
#include "formats/xray/replay.h"

/// By call.
struct found {
    uint32_t paths[MOST_CALLS];
    uint64_t hashes[MOST_CALLS];
};

/// Returns false unless the batch goes on from the thread's clock, and its exits fit the open
/// calls.
static bool take_open_calls(const struct calls *calls, const struct thread *thread,
                            struct found *found)
{
    size_t count = calls->first_new - calls->first_old;
    if (count > thread->stack.count || calls->first_stamp < thread->last_stamp)
        return false;
    const struct open_call *open = thread->stack.items + thread->stack.count - count;
    for (size_t i = calls->first_old; i < calls->first_new; i++, open++) {
        if (i > calls->first_old && calls->ids[i] != open->id)
            return false;
        found->paths[i] = open->cursor.path;
        found->hashes[i] = open->cursor.hash;
    }
    return true;
}

/// `paths` is a copy, whose members can stay in registers.
static void guess_paths(const struct calls *calls, const struct xray_paths paths,
                        struct found *found)
{
    size_t first = calls->first_new, end = calls->end;
    for (size_t i = first; i < end; i++) {
        found->hashes[i] = hash_inward(found->hashes[calls->callers[i]], calls->ids[i]);
        prefetch(&paths.slots[first_slot(&paths, found->hashes[i])]);
    }
    for (size_t i = first; i < end; i++)
        found->paths[i] = xray_paths_guess(&paths, found->hashes[i]);
}

static quern_error *find_paths(const struct calls *calls, struct xray_paths *paths,
                               struct found *found)
{
    guess_paths(calls, *paths, found);
    for (size_t i = calls->first_new, end = calls->end; i < end; i++) {
        uint32_t caller = found->paths[calls->callers[i]];
        struct path *path = &paths->paths.items[found->paths[i]];
        if (!path_is(path, caller, calls->ids[i])) {
            struct path_cursor cursor = {found->hashes[i], caller};
            TRY(xray_paths_find(paths, &cursor, calls->ids[i]));
            path = &paths->paths.items[found->paths[i] = cursor.path];
        }
        TRY(path_add_call(path, calls->ticks[i]));
    }
    return NULL;
}

static quern_error *end_old_calls(const struct calls *calls, struct replay *replay,
                                  struct thread *thread)
{
    TRY(call_add_ticks(&array_last(&thread->stack), calls->first_stamp - thread->last_stamp));
    thread->last_stamp = calls->last_stamp;
    for (size_t i = calls->first_new - 1; i > calls->first_old; i--) {
        TRY(call_add_ticks(&array_last(&thread->stack), calls->ticks[i]));
        TRY(replay_pop(replay, thread));
    }
    return call_add_ticks(&array_last(&thread->stack), calls->ticks[calls->first_old]);
}

/// The ticks of these calls are in their paths already. They are counted once they end.
static quern_error *keep_open_calls(const struct calls *calls, const struct found *found,
                                    struct xray_paths *paths, struct thread *thread)
{
    size_t count = thread->stack.count;
    for (size_t i = calls->innermost; i >= calls->first_new; i = calls->callers[i])
        count++;
    TRY(array_resize(&thread->stack, count));
    for (size_t i = calls->innermost; i >= calls->first_new; i = calls->callers[i]) {
        thread->stack.items[--count] =
            (struct open_call){{found->hashes[i], found->paths[i]}, calls->ids[i]};
        paths->paths.items[found->paths[i]].calls--;
    }
    return NULL;
}

quern_error *replay_regular(struct replay *replay, const struct calls *calls, bool *is_done)
{
    struct thread *thread = &replay->threads.items[replay->thread];
    struct found found;
    *is_done = calls->is_regular && take_open_calls(calls, thread, &found);
    if (!*is_done)
        return NULL;
    TRY(find_paths(calls, replay->paths, &found));
    TRY(end_old_calls(calls, replay, thread));
    return keep_open_calls(calls, &found, replay->paths, thread);
}
