// Where output goes. A regular file is written without a name, or under a hidden one, and
// renamed when it is whole; anything else is written directly.
#pragma once

#include "base/arena.h"

struct target {
    int descriptor;
    const char *name;      ///< For messages.
    const char *path;      ///< With links resolved; NULL if the bytes go out directly.
    const char *temporary; ///< Set while a file of that name exists.
    struct arena text;
};

/// NULL and "-" are standard output. Close `target` even after an error.
MUST_USE quern_error *target_open(struct target *target, const char *path);
MUST_USE quern_error *target_write(struct target *target, struct span bytes);
MUST_USE quern_error *target_commit(struct target *target);
void target_close(struct target *target);
