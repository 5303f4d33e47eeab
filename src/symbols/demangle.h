#pragma once

#include "base/array.h"

/// Replaces `result` with a C++ or Rust name as c++filt prints it, and with any other as it is.
/// `name` is followed by a NUL.
MUST_USE quern_error *demangle(struct span name, byte_array *result);
