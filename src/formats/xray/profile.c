// Profiling mode: blocks of paths, each leaf first, with its calls and its inclusive ticks.
#include "base/bytes.h"
#include "base/number.h"
#include "formats/xray/paths.h"
#include "formats/xray/xray.h"

enum { EMPTY_PATH_SIZE = XRAY_ID_SIZE + XRAY_COUNTERS_SIZE, LONGEST_FIRST_PATH = 1 << 20 };
enum { VERSION_IN_HEADER = 8, THREAD_IN_BLOCK = 8, TICKS_IN_COUNTERS = 8 };

/// The size of the path record that `bytes` start with, or 0 if it is not whole.
static size_t path_size(struct span bytes)
{
    for (size_t size = 0; size + EMPTY_PATH_SIZE <= bytes.size; size += XRAY_ID_SIZE)
        if (!load_u32(bytes.data + size))
            return size + EMPTY_PATH_SIZE;
    return 0;
}

bool xray_headerless_detect(struct input *input)
{
    struct span start = input_peek(input, XRAY_BLOCK_HEADER_SIZE + 1);
    size_t size = start.size > XRAY_BLOCK_HEADER_SIZE ? load_u32(start.data) : 0;
    if (size < EMPTY_PATH_SIZE || size % XRAY_ID_SIZE || size > MAX_RECORD_SIZE ||
        !path_size(span_from(input_peek(input, LONGEST_FIRST_PATH), XRAY_BLOCK_HEADER_SIZE)))
        return false;
    struct span block = input_peek(input, size + XRAY_BLOCK_HEADER_SIZE);
    size_t end = XRAY_BLOCK_HEADER_SIZE;
    while (end < size) {
        size_t record = path_size(span_from(block, end));
        if (record <= EMPTY_PATH_SIZE)
            return false;
        end += record;
    }
    return end == size || end == size + XRAY_BLOCK_HEADER_SIZE;
}

struct profile_reader {
    struct xray_paths *paths;
    struct span file;
    size_t at;
    uint64_t unfinished;
};

static quern_error *read_path(struct profile_reader *reader, struct path_cursor cursor,
                              size_t limit)
{
    const char *record = reader->file.data + reader->at;
    size_t size = path_size((struct span){record, limit - reader->at});
    if (size <= EMPTY_PATH_SIZE)
        return error_damage(size ? "this path has no function"
                                 : "this path runs past the end of its block or of the file");
    const char *counters = record + size - XRAY_COUNTERS_SIZE;

    for (const char *id = counters - XRAY_ID_SIZE; id > record;) {
        id -= XRAY_ID_SIZE;
        TRY(xray_paths_check_id(reader->paths, load_u32(id)));
        TRY(xray_paths_descend(reader->paths, &cursor, load_u32(id), &cursor));
    }
    struct path *found = &reader->paths->paths.items[cursor.path];
    found->ticks += load_u64(counters + TICKS_IN_COUNTERS);
    reader->unfinished += !load_u64(counters);

    reader->at += size;
    return __builtin_add_overflow(found->calls, load_u64(counters), &found->calls)
               ? error_overflow()
               : NULL;
}

/// loadProfile ignores the size, so without a header it only says whether another path follows.
static quern_error *read_block(struct profile_reader *reader, bool has_header)
{
    const char *header = reader->file.data + reader->at;
    if (reader->file.size - reader->at < XRAY_BLOCK_HEADER_SIZE)
        return error_damage("the file ends inside this block's header");
    if (has_header && load_u32(header) < XRAY_BLOCK_HEADER_SIZE)
        return error_damage("this block is smaller than its header");
    size_t end = reader->at + load_u32(header);
    uint32_t thread;
    TRY(xray_paths_thread(reader->paths, (struct thread_key){0, load_u64(header + THREAD_IN_BLOCK)},
                          &thread));
    reader->at += XRAY_BLOCK_HEADER_SIZE;
    for (bool needs_one = !has_header; needs_one || reader->at < end; needs_one = false)
        TRY(read_path(reader, reader->paths->roots.items[thread],
                      has_header ? MIN(end, reader->file.size) : reader->file.size));
    return NULL;
}

/// Turns inclusive ticks into self ticks. Where the runtime gave a path less than its callees
/// have, it gets their sum.
static quern_error *settle(struct xray_paths *paths, uint64_t *repairs)
{
    SCOPED_ARENA(scratch);
    int64_t *callees;
    TRY(arena_new(&scratch, &callees, paths->paths.count));
    for (size_t i = paths->paths.count; i--;) {
        struct path *path = &paths->paths.items[i];
        int64_t inclusive = MAX((int64_t)path->ticks, callees[i]);
        if (!path->id)
            continue;
        *repairs += inclusive != (int64_t)path->ticks;
        path->ticks = (uint64_t)(inclusive - callees[i]);
        TRY(cost_add(&callees[path->parent], inclusive));
    }
    return NULL;
}

quern_error *xray_profile_read(struct xray_paths *paths, bool has_header)
{
    const struct reading *reading = paths->reading;
    struct profile_reader reader = {paths, .at = has_header ? XRAY_HEADER_SIZE : 0};
    if (reading->settings->keep_durations)
        return error_no_durations();
    TRY(input_peek_all(reading->input, &reader.file));
    if (has_header && load_u64(reader.file.data + VERSION_IN_HEADER) != XRAY_PROFILE_VERSION)
        return input_error_at_byte(reading->input, VERSION_IN_HEADER,
                                   error_new("this version of XRay's profiles is unknown"));
    quern_error *error = NULL;
    while (!error && reader.at < reader.file.size)
        error = read_block(&reader, has_header);
    TRY(reading_salvage(reading, input_error_at_byte(reading->input, reader.at, error)));
    uint64_t repairs = 0;
    TRY(settle(paths, &repairs));
    return warn(&reading->profile->warnings, MAX(repairs, reader.unfinished),
                "%s: a call did not return normally, so its own time goes to its caller or is lost",
                reading->input->name);
}
