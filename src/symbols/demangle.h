#pragma once

#include "base/array.h"

/// Whether the name starts as those of C++ and Rust do.
static inline bool looks_mangled(struct span name)
{
    return span_starts_with(name, SPAN("_Z")) || span_starts_with(name, SPAN("_R"));
}

/// Replaces `result` with a C++ or Rust name as c++filt prints it, less Rust's hashes, and with any
/// other name as it is.
MUST_USE quern_error *demangle(struct span name, byte_array *result);
/// Likewise, but as perf and pprof print it.
MUST_USE quern_error *demangle_without_parameters(struct span name, byte_array *result);
