// The parts of a function's name, as C++, Rust and Java spell them.
#pragma once

#include "base/array.h"

/// Replaces `result` with the name less its return type, parameters and suffixes, and with
/// "<…>" for template arguments. A name that has none of these stays as it is.
MUST_USE quern_error *symbol_outline(struct span name, byte_array *result);

/// The end of a name, in `width` columns. It starts with a whole scope, unless only the last is
/// left.
struct span symbol_tail(struct span name, size_t width);

/// Without what compilers add and change from build to build: Rust's hash, ".isra.0",
/// " [clone .constprop.1]" and the like.
struct span symbol_without_suffixes(struct span name);
