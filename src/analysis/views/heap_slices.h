// The slices of a heap's timeline. Each has what the same range of time would give.
#pragma once

#include "analysis/views/slices.h"

/// Fills the rows of the one track, which have their times.
MUST_USE quern_error *heap_slices_fill(struct slices *slices, const quern_profile *profile);
