// The call paths of one input, and how they become its profile.
#pragma once

#include "formats/format.h"
#include "formats/xray/names.h"

struct path {
    uint64_t ticks; ///< Self ticks; in a profile, inclusive ones modulo 2^64 until it is settled.
    uint64_t calls;
    uint32_t parent;
    uint32_t id; ///< 0 for a root, whose `calls` then holds its thread's place in `threads`.
};

static inline quern_error *path_add_call(struct path *path, uint64_t ticks)
{
    path->calls++;
    return __builtin_add_overflow(path->ticks, ticks, &path->ticks) ? error_overflow() : NULL;
}

/// A path's hash follows from its ids alone, so its slot can be fetched before its caller is found.
struct path_cursor {
    uint64_t hash;
    uint32_t path;
};

#define PATH_STEP 0x9e3779b97f4a7c15

static inline uint64_t hash_inward(uint64_t hash, uint32_t id)
{
    return (hash + id) * PATH_STEP;
}

struct thread_key {
    uint64_t process, thread;
};

struct xray_paths {
    const struct reading *reading;
    ARRAY(struct path) paths; ///< A parent precedes its children.
    /// A slot is 0 if it is free. Else its low `slot_bits` are a path, and the rest a tag from
    /// that path's hash. Path 0 is a root, and so is never looked up.
    uint32_t *slots;
    int slot_bits;
    SET(struct thread_key) threads;
    ARRAY(struct path_cursor) roots; ///< By thread.
    bool shares_root;                ///< Threads are not told apart.
    ARRAY(cost_array) durations;     ///< By path, if they are wanted.
    size_t duration_count;
    struct xray_names own_names; ///< From the trace itself.
    bool rejects_map;
    uint64_t frequency;
};

MUST_USE quern_error *xray_add_event(quern_profile *profile);
MUST_USE quern_error *xray_paths_start(struct xray_paths *paths, const struct reading *reading);
/// Gives the thread's place in `threads` and in `roots`.
MUST_USE quern_error *xray_paths_thread(struct xray_paths *paths, struct thread_key key,
                                        uint32_t *thread);
/// Adds the paths of other threads, which are of no further use.
MUST_USE quern_error *xray_paths_take(struct xray_paths *into, struct xray_paths *from);
/// Refuses an id that the map lacks, or under --salvage sets the map aside.
MUST_USE quern_error *xray_paths_check_id(struct xray_paths *paths, uint32_t id);
/// Fills the profile.
MUST_USE quern_error *xray_paths_finish(struct xray_paths *paths);
void xray_paths_free(struct xray_paths *paths);

static inline size_t slot_mask(const struct xray_paths *paths)
{
    return ((size_t)1 << paths->slot_bits) - 1;
}

static inline size_t first_slot(const struct xray_paths *paths, uint64_t hash)
{
    return (size_t)(hash >> (64 - paths->slot_bits));
}

static inline uint32_t slot_tag(const struct xray_paths *paths, uint64_t hash)
{
    return (uint32_t)(hash & ~slot_mask(paths));
}

/// Moves `*at` to the next slot that is free or has the hash's tag, and returns its path, or 0.
static inline uint32_t xray_paths_probe(const struct xray_paths *paths, uint64_t hash, size_t *at)
{
    size_t mask = slot_mask(paths);
    for (uint32_t tag = slot_tag(paths, hash);; ++*at) {
        uint32_t slot = paths->slots[ *at &= mask];
        if ((slot ^ tag) <= mask || !slot)
            return (uint32_t)(slot & mask);
    }
}

/// The path that most likely has this hash, or any other. It is fetched into the cache. Only two
/// slots are tried, since that needs no branch.
static inline uint32_t xray_paths_guess(const struct xray_paths *paths, uint64_t hash)
{
    size_t at = first_slot(paths, hash), mask = slot_mask(paths);
    at += (paths->slots[at] ^ (uint32_t)hash) > mask;
    uint32_t path = (uint32_t)(paths->slots[at & mask] & mask);
    // A path may lie across two lines.
    prefetch(&paths->paths.items[path].ticks);
    prefetch(&paths->paths.items[path].id);
    return path;
}

static inline bool path_is(const struct path *path, uint32_t parent, uint32_t id)
{
    return path->parent == parent && path->id == id;
}

/// Takes a cursor with a callee's hash and its caller's path, and gives it the callee's path.
/// That is added if it is new.
MUST_USE quern_error *xray_paths_find(struct xray_paths *paths, struct path_cursor *cursor,
                                      uint32_t id);

/// Points `cursor`, which may be `caller`, at its callee `id`.
MUST_USE static inline quern_error *xray_paths_descend(struct xray_paths *paths,
                                                       const struct path_cursor *caller,
                                                       uint32_t id, struct path_cursor *cursor)
{
    *cursor = (struct path_cursor){hash_inward(caller->hash, id), caller->path};
    return xray_paths_find(paths, cursor, id);
}

/// Reads a file of profiling mode, or the same without its header.
MUST_USE quern_error *xray_profile_read(struct xray_paths *paths, bool has_header);
