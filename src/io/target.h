// Where output goes. A regular file is written without a name, or under a hidden one, and
// renamed when it is whole; anything else is written directly.
#pragma once

#include "base/arena.h"
#include "io/identity.h"

struct target {
    int descriptor;
    const char *name;          ///< For messages.
    const char *path;          ///< With links resolved; NULL if the bytes go out directly.
    const char *temporary;     ///< Set while a file of that name exists.
    struct file_identity file; ///< The regular file that is replaced or added to, if any.
    bool is_terminal;
    byte_array *memory; ///< Takes the bytes in place of a descriptor.
    struct arena text;
};

/// NULL and "-" are standard output. A path that leads to an open descriptor, as /dev/fd/3 does,
/// writes where that descriptor would. Close `target` even after an error.
MUST_USE quern_error *target_open(struct target *target, const char *path);
MUST_USE quern_error *target_write(struct target *target, struct span bytes);
MUST_USE quern_error *target_commit(struct target *target);
void target_close(struct target *target);
