// Which rows of two profiles are the same thing in two builds.
#pragma once

#include "analysis/views/breakdown.h"

/// For each row of `base`, its partner in `now` or NO_INDEX. Rows are compared by ever looser
/// keys, and pair up only where a key fits exactly one of each side's remaining rows. So two
/// rows that one side tells apart are never joined.
MUST_USE quern_error *match_rows(const struct breakdown *base, const struct breakdown *now,
                                 struct arena *arena, uint32_t **partners);
