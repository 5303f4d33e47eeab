// While a file is read, paths form a tree of function ids, with a hash table from (parent, id) to
// path. Only at the end does each id get its name, and each path its stack and its row.
#include "formats/xray/paths.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/pages.h"
#include "formats/xray/xray.h"
#include "model/builder.h"
#include "model/events.h"
#include "symbols/demangle.h"

/// Makes a table with room for the paths so far, and fills it.
static quern_error *rehash(struct xray_paths *paths)
{
    enum { AHEAD = 16 };
    size_t count = paths->paths.count;
    SCOPED_ARENA(scratch);
    uint64_t *hashes;
    TRY(arena_new(&scratch, &hashes, count + AHEAD));
    paths->slot_bits += paths->slot_bits < 14 ? 4 : paths->slot_bits < 20 ? 3 : 1;
    free(paths->slots);
    size_t mask = slot_mask(paths);
    paths->slots = allocate_table(mask + 1, sizeof *paths->slots);
    if (!paths->slots)
        return error_no_memory();
    const struct path *all = paths->paths.items;
    for (size_t i = 0; i < count; i++)
        hashes[i] = all[i].id ? hash_inward(hashes[all[i].parent], all[i].id)
                              : paths->roots.items[all[i].calls].hash;
    for (uint32_t i = 0; i < count; i++) {
        prefetch(&paths->slots[first_slot(paths, hashes[i + AHEAD])]);
        size_t at = first_slot(paths, hashes[i]);
        while (paths->slots[at])
            at = (at + 1) & mask;
        paths->slots[at] = all[i].id ? slot_tag(paths, hashes[i]) | i : 0;
    }
    return NULL;
}

static quern_error *keep_half_free(struct xray_paths *paths)
{
    return paths->paths.count * 2 >> paths->slot_bits ? rehash(paths) : NULL;
}

quern_error *xray_add_event(quern_profile *profile)
{
    uint32_t event;
    return event_intern(profile, SPAN(XRAY_EVENT), XRAY_EVENT, &event);
}

quern_error *xray_paths_start(struct xray_paths *paths, const struct reading *reading)
{
    *paths = (struct xray_paths){.reading = reading, .slot_bits = 2};
    return rehash(paths);
}

quern_error *xray_paths_thread(struct xray_paths *paths, struct thread_key key, uint32_t *thread)
{
    TRY(set_intern(&paths->threads, &key, thread));
    if (*thread < paths->roots.count)
        return NULL;
    if (paths->shares_root && *thread) {
        struct path_cursor first = paths->roots.items[0];
        return array_push(&paths->roots, first);
    }
    struct path_cursor root = {hash_bytes((struct span){(const char *)&key, sizeof key}),
                               (uint32_t)paths->paths.count};
    TRY(array_push(&paths->roots, root));
    TRY(array_push(&paths->paths, (struct path){.calls = *thread}));
    return keep_half_free(paths);
}

quern_error *xray_paths_find(struct xray_paths *paths, struct path_cursor *cursor, uint32_t id)
{
    size_t at = first_slot(paths, cursor->hash);
    for (uint32_t path; (path = xray_paths_probe(paths, cursor->hash, &at)); at++) {
        if (path_is(&paths->paths.items[path], cursor->path, id)) {
            cursor->path = path;
            return NULL;
        }
    }
    if (paths->paths.count >= INT32_MAX)
        return error_new("there are more than 2^31 call paths; trace fewer functions");
    // Each has slots too, and may be an open call.
    TRY(reading_check_held(paths->reading, 4 * array_bytes(&paths->paths)));
    TRY(array_push(&paths->paths, (struct path){.parent = cursor->path, .id = id}));
    cursor->path = (uint32_t)paths->paths.count - 1;
    paths->slots[at] = slot_tag(paths, cursor->hash) | cursor->path;
    return keep_half_free(paths);
}

static quern_error *find_roots(struct xray_paths *into, const struct xray_paths *from,
                               struct path_cursor *cursors)
{
    for (uint32_t i = 0, thread; i < from->threads.count; i++) {
        TRY(xray_paths_thread(into, from->threads.items[i], &thread));
        cursors[from->roots.items[i].path] = into->roots.items[thread];
    }
    return NULL;
}

static quern_error *add_paths(struct xray_paths *into, struct xray_paths *from)
{
    enum { BATCH = 64 };
    const struct path *paths = from->paths.items;
    SCOPED_ARENA(scratch);
    struct path_cursor *cursors;
    free(from->slots);
    from->slots = NULL;
    TRY(arena_new(&scratch, &cursors, from->paths.count));
    TRY(find_roots(into, from, cursors));
    for (size_t first = 0, end; first < from->paths.count; first = end) {
        end = MIN(first + BATCH, from->paths.count);
        for (size_t i = first; i < end; i++) {
            if (paths[i].id)
                cursors[i].hash = hash_inward(cursors[paths[i].parent].hash, paths[i].id);
            prefetch(&into->slots[first_slot(into, cursors[i].hash)]);
        }
        for (size_t i = first; i < end; i++)
            xray_paths_guess(into, cursors[i].hash);
        for (size_t i = first; i < end; i++) {
            if (!paths[i].id)
                continue;
            cursors[i].path = cursors[paths[i].parent].path;
            TRY(xray_paths_find(into, &cursors[i], paths[i].id));
            struct path *sum = &into->paths.items[cursors[i].path];
            sum->calls += paths[i].calls;
            if (__builtin_add_overflow(sum->ticks, paths[i].ticks, &sum->ticks))
                return error_overflow();
        }
    }
    return NULL;
}

quern_error *xray_paths_take(struct xray_paths *into, struct xray_paths *from)
{
    if (into->paths.count)
        return add_paths(into, from);
    struct xray_paths empty = *into;
    *into = *from;
    into->rejects_map = empty.rejects_map;
    into->frequency = empty.frequency;
    *from = empty;
    return NULL;
}

quern_error *xray_paths_check_id(struct xray_paths *paths, uint32_t id)
{
    const struct reading *reading = paths->reading;
    const struct xray_names *names = xray_given_names(reading);
    if (paths->rejects_map || !xray_names_lack(names, id))
        return NULL;
    if (!reading->settings->salvage)
        return error_new("there is a function with the id %" PRIu32
                         ", but %s has only %zu; is it the program that was traced? --salvage does "
                         "without its names",
                         id, names->source, names->ids.count);
    paths->rejects_map = true;
    xray_reject_given_names(reading);
    return warn(&reading->profile->warnings, 1,
                "%s has a function with the id %" PRIu32
                ", which %s lacks, so its names are not used",
                reading->input->name, id, names->source);
}

struct naming {
    const struct xray_paths *paths;
    const struct xray_names *map;
    DENSE_SET(uint32_t) ids;
    index_array locations;
    byte_array text;
    uint64_t nameless, foreign;
};

static void naming_free(struct naming *naming)
{
    dense_set_free(&naming->ids);
    array_free(&naming->locations);
    array_free(&naming->text);
}

static quern_error *add_location(struct naming *naming, uint32_t id, uint32_t *location)
{
    const struct reading *reading = naming->paths->reading;
    struct span name =
        naming->map && id < XRAY_LOCAL_IDS ? xray_name_of(naming->map, id) : SPAN("");
    if (!name.size && !naming->paths->rejects_map)
        name = xray_name_of(&naming->paths->own_names, id);
    struct numeral number = {"#"};
    if (!name.size) {
        ++*(id < XRAY_LOCAL_IDS ? &naming->nameless : &naming->foreign);
        name = span_between(number.text, put_u64(number.text + 1, id));
    } else if (!reading->settings->raw_names) {
        TRY(demangle(name, &naming->text));
        name = bytes_span(&naming->text);
    }
    struct location found = {.address = id};
    TRY(build_named_function(reading->profile, name, &found.function));
    TRY(build_location(reading->profile, found, location));
    return array_push(&naming->locations, *location);
}

static inline quern_error *locate(struct naming *naming, uint32_t id, uint32_t *location)
{
    uint32_t place;
    TRY(dense_set_intern(&naming->ids, &id, &place));
    if (place == naming->locations.count)
        return add_location(naming, id, location);
    *location = naming->locations.items[place];
    return NULL;
}

static quern_error *warn_of_names(const struct naming *naming)
{
    struct warnings *warnings = &naming->paths->reading->profile->warnings;
    TRY(warn(warnings, naming->foreign,
             "a function of a shared library has no name, since a log does not say which library "
             "it is"));
    if (naming->map)
        return warn(
            warnings, naming->nameless,
            "%s has no name for a function; was it stripped, or extracted without --symbolize?",
            naming->map->source);
    return naming->nameless && !naming->paths->rejects_map
               ? note(warnings, "XRay files hold only ids; --binary PROGRAM or --instr-map FILE "
                                "gives the names")
               : NULL;
}

static quern_error *label_thread(const struct reading *reading, struct thread_key key,
                                 uint32_t *set)
{
    struct label labels[2];
    if (!reading->settings->keep_labels)
        return NULL;
    TRY(build_text_label(reading->profile, LABEL_THREAD_ID,
                         span_of(numeral_exact(key.thread, 0).text), &labels[0]));
    TRY(build_text_label(reading->profile, LABEL_PROCESS_ID,
                         span_of(numeral_exact(key.process, 0).text), &labels[1]));
    return build_label_set(reading->profile, labels, key.process ? 2 : 1, set);
}

static quern_error *check_sums(const struct path *path)
{
    return (path->ticks | path->calls) > INT64_MAX ? error_overflow() : NULL;
}

static quern_error *add_rows(struct xray_paths *paths, struct naming *naming)
{
    SCOPED_ARENA(scratch);
    quern_profile *profile = paths->reading->profile;
    struct row *rows;
    uint32_t *row_of, location;
    TRY(arena_new(&scratch, &rows, paths->paths.count));
    TRY(arena_new(&scratch, &row_of, paths->paths.count));
    for (uint32_t i = 0; i < paths->paths.count; i++) {
        const struct path *path = &paths->paths.items[i];
        TRY(check_sums(path));
        if (!path->id) {
            TRY(label_thread(paths->reading, paths->threads.items[path->calls], &rows[i].labels));
            continue;
        }
        rows[i] = rows[path->parent];
        TRY(locate(naming, path->id, &location));
        TRY(tree_descend(&profile->stacks.tree, &rows[i].stack, location));
        struct sample sample = {rows[i].stack, rows[i].labels, &(int64_t){(int64_t)path->ticks},
                                .calls = (int64_t)path->calls,
                                .durations =
                                    i < paths->durations.count ? &paths->durations.items[i] : NULL};
        if (path->ticks || path->calls || !clock_is_wanted(paths->reading->clock))
            TRY(build_sample(profile, &sample, &row_of[i]));
    }
    // So far the timeline has had paths for its rows.
    timeline_renumber(&profile->stacks.timeline, row_of);
    return NULL;
}

/// With one root and a location for each id, every path is a stack and a row of its own. Adds none
/// if two ids turn out to share a location.
static quern_error *add_distinct_rows(const struct xray_paths *paths, struct naming *naming)
{
    quern_profile *profile = paths->reading->profile;
    struct stacks *stacks = &profile->stacks;
    size_t count = MAX(paths->paths.count, 1) - 1;
    TRY(array_reserve(&stacks->tree.branches, count));
    TRY(build_room_for_rows(profile, count));
    for (uint32_t i = 0; i < count; i++) {
        struct path path = paths->paths.items[i + 1];
        TRY(check_sums(&path));
        TRY(locate(naming, path.id, &stacks->tree.branches.items[i].key));
        stacks->tree.branches.items[i].parent = path.parent;
        stacks->rows.items[i] = (struct row){i + 1};
        stacks->costs.items[i] = (int64_t)path.ticks;
        stacks->calls.items[i] = (int64_t)path.calls;
    }
    if (naming->ids.count == stacks->locations.count)
        stacks->tree.branches.count = stacks->rows.count = stacks->costs.count =
            stacks->calls.count = count;
    return NULL;
}

quern_error *xray_paths_finish(struct xray_paths *paths)
{
    const struct reading *reading = paths->reading;
    quern_profile *profile = reading->profile;
    SCOPED(naming_free)
    struct naming naming = {paths, paths->rejects_map ? NULL : xray_given_names(reading)};
    free(paths->slots);
    paths->slots = NULL;
    profile->events.items[0].frequency = paths->frequency;
    profile->shape = SHAPE_STACKS;
    profile->origin.counts_calls = profile->origin.has_function_ids = true;
    if (paths->shares_root && !paths->durations.count && !clock_is_wanted(reading->clock) &&
        !reading->settings->portable)
        TRY(add_distinct_rows(paths, &naming));
    if (!profile->stacks.rows.count)
        TRY(add_rows(paths, &naming));
    TRY(warn(&profile->warnings, !naming.ids.count,
             "%s holds no calls; was func_duration_threshold_us 0, and the log flushed?",
             reading->input->name));
    return warn_of_names(&naming);
}

void xray_paths_free(struct xray_paths *paths)
{
    array_free(&paths->paths);
    free(paths->slots);
    set_free(&paths->threads);
    array_free(&paths->roots);
    for (size_t i = 0; i < paths->durations.count; i++)
        array_free(&paths->durations.items[i]);
    array_free(&paths->durations);
    xray_names_free(&paths->own_names);
}
