// How far reading or writing has come, and a way to stop it.
#pragma once

#include <stdatomic.h>

#include "base/error.h"

/// Another thread may watch the counters.
struct progress {
    quern_progress_fn *on_progress; ///< May be NULL.
    void *context;
    atomic_uint_fast64_t bytes, bytes_in_all; ///< As stored; the latter is 0 if unknown.
    atomic_size_t files, files_in_all;
    atomic_bool is_telling, is_cancelled;
};

/// Counts bytes and tells of them. It fails from the time that the work is cancelled. `progress`
/// may be NULL.
MUST_USE quern_error *progress_advance(struct progress *progress, size_t bytes);

/// Readers explain a stream that ends early in many ways, so this puts the true cause in the place
/// of `error`, which may be NULL.
MUST_USE quern_error *progress_explain(const struct progress *progress, quern_error *error);
