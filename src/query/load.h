// Reading inputs and adding them up.
#pragma once

#include "analysis/transform/renames.h"
#include "formats/format.h"

struct load_settings {
    struct read_settings read;
    const char *format; ///< NULL: tell by the content.
    size_t workers;     ///< 0: one per processor.
    struct renames renames;
    struct progress *progress;
};

/// Adds the files to `profile`. They are read side by side and added in order.
MUST_USE quern_error *load_paths(quern_profile *profile, const char *const *paths, size_t count,
                                 const struct load_settings *settings);

/// Adds bytes to `profile`. Messages call them `name`.
MUST_USE quern_error *load_memory(quern_profile *profile, const char *name, struct span bytes,
                                  const struct load_settings *settings);

/// Adds one profile to another of any shape. Afterwards `from` may only be cleared.
MUST_USE quern_error *load_profile(quern_profile *into, quern_profile *from);

/// Whether the path names a regular file, and not a pipe.
bool can_load_again(const char *path);
