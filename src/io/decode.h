// The decoders that an input stacks on its raw bytes.
#pragma once

#include "io/input.h"

/// Undoes gzip or zstd, then UTF-16, as the leading bytes say.
MUST_USE quern_error *input_decode(struct input *input);
