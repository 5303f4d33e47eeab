#pragma once

#include "base/span.h"

/// How many single-byte edits turn `a` into `b`, ignoring case and all past 64 bytes.
size_t edit_distance(struct span a, struct span b);
