// A stream of bytes from a file, a pipe or memory, with gzip, zstd and UTF-16 undone.
#pragma once

#include <stdatomic.h>

#include "base/array.h"
#include "io/progress.h"

/// How far quern looks ahead to recognise something, and the longest record of XRay's YAML.
enum { MAX_RECORD_SIZE = 64 << 20 };
/// The longest line or name.
enum { MAX_TEXT_SIZE = 1 << 30 };
/// What reading a compressed input may hold in memory: so much, and more for each of its bytes, so
/// that a large file is no worse off than a small one.
enum { HELD_AT_MOST = 512 << 20, HELD_PER_PACKED_BYTE = 100 };

/// A stream that cannot go on ends early and keeps the cause in `fault`. So readers need no
/// checks of their own, and what came before a broken stream can be salvaged.
struct input {
    const char *name; ///< For messages.
    const char *path; ///< Set if these are the very bytes of a named, regular file.
    uint64_t offset;  ///< Bytes consumed.
    quern_error *fault;
    int64_t modified; ///< In seconds since 1970; 0 unless it is a regular file.

    /// Returns at least one byte, or 0 at the end or after setting `fault`.
    size_t (*produce)(struct input *input, char *bytes, size_t room);
    void (*release)(void *state);
    void *state;
    struct input *source;             ///< What a decoder reads.
    atomic_uint_fast64_t packed_size; ///< Stored bytes that were decoded so far.
    byte_array ahead;                 ///< Produced for input_peek(); consumed up to `ahead_start`.
    size_t ahead_start;
    bool ended;
};

/// "-" is standard input. `progress` may be NULL. Close `input` even after an error.
MUST_USE quern_error *input_open(struct input *input, const char *path, struct progress *progress);
MUST_USE quern_error *input_open_memory(struct input *input, const char *name, struct span bytes,
                                        struct progress *progress);
/// For a producer: counts the bytes, and returns their number, or 0 if the work is cancelled.
size_t input_count(struct input *input, struct progress *progress, size_t size);
void input_close(struct input *input);

/// The next bytes, without consuming them: `wanted` or more, unless the input ends first.
struct span input_peek(struct input *input, size_t wanted);
static inline bool input_is_packed(const struct input *input)
{
    return input->source != NULL;
}
/// Refuses a compressed input for which a reader holds too many bytes. A plain one has no limit,
/// since its size shows what it will take. Any thread may call this.
MUST_USE quern_error *input_check_held(const struct input *input, uint64_t held);
/// Peeks at all the rest, within that limit.
MUST_USE quern_error *input_peek_all(struct input *input, struct span *bytes);
/// Consumes bytes that were peeked.
void input_skip(struct input *input, size_t size);
/// Consumes all that was peeked, and frees its memory.
void input_drop_peeked(struct input *input);
/// Returns less than `room` only at the end.
size_t input_read(struct input *input, char *bytes, size_t room);
/// Hands over the fault, if any.
MUST_USE quern_error *input_take_fault(struct input *input);
/// Reads on in a compressed input, since corrupt data shows only later, and tells if it has a
/// fault.
bool input_proves_broken(struct input *input);
/// A broken stream explains whatever a reader found wrong, so its fault replaces `error`, which
/// may be NULL.
MUST_USE quern_error *input_explain(struct input *input, quern_error *error);

MUST_USE quern_error *error_line_too_long(void);
/// Refuses text whose lines end as on the old Mac OS, which would pass for one long line.
MUST_USE quern_error *input_check_line_ends(struct input *input);
/// Looks at the line that starts `*offset` bytes ahead, and moves `*offset` past it. The line
/// has no trailing blanks, and is valid until the next call. Returns false at the end.
bool input_peek_line(struct input *input, size_t *offset, struct span *line);

/// Says where in the input an error arose. Both take over `error`, which may be NULL.
quern_error *input_error_at_line(const struct input *input, uint64_t line, quern_error *error);
quern_error *input_error_at_byte(const struct input *input, uint64_t offset, quern_error *error);
