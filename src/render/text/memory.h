// The answers that a memory profile gives at once: its peak, its leaks and its churn.
#pragma once

#include "model/profile.h"
#include "render/text/table.h"

/// Adds rows of a title and a text. A profile without a peak or a snapshot gets none.
void add_memory_summary(struct table *table, const quern_profile *profile);
