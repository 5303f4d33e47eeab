// The flight data recorder's log: a ring of buffers, each of one thread. They are checked in the
// order of the file (fdr_index.c), and then replayed in the order of time (fdr_replay.c).
#pragma once

#include "base/bytes.h"
#include "formats/xray/replay.h"
#include "io/seekable.h"

/// A record's lowest bit tells metadata from a function's entry or exit. Its kind follows.
enum { IS_METADATA = 1, KIND_SHIFT = 1 };
/// A function record is a word with three bits of kind and then the id, and a step of the clock.
enum { FUNCTION_SIZE = 8, KIND_MASK = 7, ID_SHIFT = 4, STEP_AT = 4 };
/// Offsets in metadata: of the first value of any kind, and of the second in some.
enum { METADATA_SIZE = 16, VALUE_AT = 1, CPU_STAMP_AT = 3, EVENT_STEP_AT = 5, MICROSECONDS_AT = 9 };
/// The first version to give each buffer's size, the process, and a custom event's step.
enum { VERSION_WITH_EXTENTS = 2, VERSION_WITH_PROCESS = 3, VERSION_WITH_EVENT_STEPS = 5 };

enum metadata {
    NEW_BUFFER,
    END_OF_BUFFER,
    NEW_CPU,
    CLOCK_WRAP,
    WALL_TIME,
    CUSTOM_EVENT,
    CALL_ARGUMENT,
    BUFFER_EXTENTS,
    TYPED_EVENT,
    PROCESS_ID
};

struct buffer {
    struct thread_key owner;
    uint64_t seconds, microseconds, first_stamp;
    uint64_t start, end; ///< Of its sound records.
    bool has_clock;
};

struct fdr_log {
    struct seekable file;
    int version;
    uint64_t buffer_size; ///< Of all buffers, in the first version.
    uint64_t typed_events;
    ARRAY(struct buffer) buffers;
};

static inline enum metadata metadata_kind(const char *record)
{
    return (enum metadata)((unsigned char)record[0] >> KIND_SHIFT);
}

static inline bool is_event(const char *record)
{
    return metadata_kind(record) == CUSTOM_EVENT || metadata_kind(record) == TYPED_EVENT;
}

/// With its payload, as far as the `left` bytes tell.
static inline uint64_t record_size(const char *record, size_t left)
{
    if (!(record[0] & IS_METADATA))
        return FUNCTION_SIZE;
    return METADATA_SIZE +
           (is_event(record) && left >= METADATA_SIZE ? (uint64_t)load_u32(record + VALUE_AT) : 0);
}

/// Lists the buffers in the order of the file, as far as they are sound.
MUST_USE quern_error *fdr_index(struct fdr_log *log, struct xray_paths *paths);
