// The answers that a memory profile gives at once: its peak, its leaks and its churn.
#pragma once

#include "analysis/views/report.h"
#include "render/text/table.h"

/// Adds rows of a title and a text. A profile without a peak or a snapshot gets none.
void add_memory_summary(struct table *table, const quern_profile *profile);

/// After an empty line, if the report has found one.
MUST_USE quern_error *print_largest_stack(const struct report *report,
                                          const struct terminal *terminal, struct output *output);
