// The cost of each slice of time, as a table with bars.
#pragma once

#include "analysis/views/slices.h"
#include "render/text/table.h"

MUST_USE quern_error *slices_print(const quern_profile *profile, const struct slices *slices,
                                   const struct terminal *terminal, struct output *output);
