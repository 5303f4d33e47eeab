// For the recordings that only perf itself can read.
#pragma once

#include "formats/format.h"
#include "io/seekable.h"

/// Reads the output of `perf script`. `file` holds the recording, unless the input has a path.
/// `what` says what quern cannot read in it.
MUST_USE quern_error *read_through_perf(const struct reading *reading, const struct seekable *file,
                                        const char *what);
