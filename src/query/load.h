// Reading inputs and adding them up.
#pragma once

#include "analysis/transform/renames.h"
#include "formats/format.h"
#include "io/seekable.h"

struct pipe_copy {
    const char *path;
    struct seekable file;
};

/// Inputs that can be read only once, saved so that they can be loaded several times.
typedef ARRAY(struct pipe_copy) pipe_copies;

MUST_USE quern_error *pipe_copies_make(pipe_copies *copies, const char *const *paths, size_t count);
void pipe_copies_free(pipe_copies *copies);

struct load_settings {
    struct read_settings read;
    const char *format; ///< NULL: tell by the content.
    size_t workers;     ///< 0: one per processor.
    struct renames renames;
    struct progress *progress;
    pipe_copies copies; ///< Borrowed.
    /// Unless it is NULL, it gets each input before that is added, and may change it. The inputs
    /// come in order, and from 0 again if all have to be read once more.
    quern_error *(*take_input)(void *context, size_t index, quern_profile *profile);
    void *context;
};

/// Takes the list that --name-style has, or NULL.
MUST_USE quern_error *load_settings_style_names(struct load_settings *settings, const char *styles);

/// Files, or else one of the other two.
struct inputs {
    const char *const *paths;
    size_t count;
    const struct span *bytes; ///< Of the one input, whose path is only its name.
    const quern_profile *const
        *profiles; ///< They stay whole. Of the settings, `format` has no use.
};

/// Adds them to `profile`.
MUST_USE quern_error *load_inputs(quern_profile *profile, struct inputs inputs,
                                  const struct load_settings *settings);

/// Adds the files to `profile`. They are read side by side and added in order.
MUST_USE quern_error *load_paths(quern_profile *profile, const char *const *paths, size_t count,
                                 const struct load_settings *settings);

/// From the first time that the ranges keep of any input to the last, in nanoseconds.
MUST_USE quern_error *load_extent(const char *const *paths, size_t count,
                                  const struct load_settings *settings, struct interval *extent);

/// Adds bytes to `profile`. Messages call them `name`.
MUST_USE quern_error *load_memory(quern_profile *profile, const char *name, struct span bytes,
                                  const struct load_settings *settings);

/// Adds one profile to another of any shape. Afterwards `from` may only be cleared.
MUST_USE quern_error *load_profile(quern_profile *into, quern_profile *from);

/// Whether the path names a regular file, and not a pipe.
bool can_load_again(const char *path);
