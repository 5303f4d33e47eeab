// For formats whose parts point at one another: any byte of an input, at any time.
#pragma once

#include <stdio.h>

#include "io/input.h"

struct seekable {
    const char *name;
    FILE *file; ///< Only its descriptor is used.
    uint64_t size;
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
