// What must hold for any bytes at all. The fuzzers and the tests share it.
#pragma once

#include "base/span.h"

/// Reads `bytes` as `format`, or as what they seem if that is NULL, in several ways that have to
/// agree. Returns NULL, or says which rule was broken.
const char *check_input(const char *format, struct span bytes);

/// Takes `bytes` for a binary: looks up addresses in it, and unwinds a stack from each.
const char *check_binary(struct span bytes);
