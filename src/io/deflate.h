#pragma once

#include "base/array.h"

/// Replaces `packed` with `bytes` in zlib's format, which browsers call "deflate".
MUST_USE quern_error *deflate_bytes(struct span bytes, byte_array *packed);
