// Self costs, inclusive costs and calls, from either shape of profile.
#pragma once

#include "model/inclusive.h"

MUST_USE quern_error *function_costs(const quern_profile *profile, struct arena *arena,
                                     struct group_costs *sums);

/// For groups of a stack profile's locations. A stack counts once for each group on it.
MUST_USE quern_error *stack_group_costs(const quern_profile *profile,
                                        const uint32_t *group_of_location, size_t group_count,
                                        struct arena *arena, struct group_costs *sums);

/// A row for each stack, with the cost of all that start with it.
MUST_USE quern_error *stack_totals(const quern_profile *profile, struct arena *arena,
                                   int64_t **totals);
