// For formats whose parts point at one another: any byte of an input, at any time.
#pragma once

#include <stdio.h>

#include "io/input.h"

struct seekable {
    const char *name;
    FILE *file; ///< Only its descriptor is used.
    uint64_t size;
    bool is_limited; ///< If the caller sets it, a copy counts as memory: see input_check_held().
    quern_error *damage; ///< If the caller sets it, a part that reaches the end has this fault.
};

/// All but a plain file is copied to a temporary one, which consumes `input`: its fault is the
/// caller's to take. Close `seekable`, which starts zeroed, even after an error.
MUST_USE quern_error *seekable_open(struct seekable *seekable, struct input *input);
void seekable_close(struct seekable *seekable);

/// Opens up to `size` bytes from `offset`, as they are. The part's offsets are the whole's.
/// `progress` may be NULL. Close `part` even after an error, and before `seekable`.
MUST_USE quern_error *input_open_part(struct input *part, const struct seekable *seekable,
                                      uint64_t offset, uint64_t size, struct progress *progress);

/// The bytes of a seekable that were last asked for, and some after them. Start it with its first
/// two members. Each thread needs its own.
struct file_window {
    const struct seekable *seekable;
    struct progress *progress; ///< Only to notice a cancel. May be NULL.
    byte_array bytes;
    uint64_t offset;
};

/// Points `*bytes` at what lies between `from` and `to`, or at the start of that. It gives `least`
/// bytes or more, unless `to` or the end comes first.
MUST_USE quern_error *file_window_show(struct file_window *window, uint64_t from, uint64_t to,
                                       size_t least, struct span *bytes);
void file_window_free(struct file_window *window);
