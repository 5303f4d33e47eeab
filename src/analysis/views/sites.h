// The addresses at which functions have a cost, a call or a jump, from either shape of profile.
#pragma once

#include "model/profile.h"

/// Rising, and each once.
struct sites {
    uint64_t *addresses;
    size_t count;
};

/// Sets `(*sites)[i]` to those of `functions[i]`. No function may come twice.
MUST_USE quern_error *sites_of_functions(const quern_profile *profile, const uint32_t *functions,
                                         size_t count, struct arena *arena, struct sites **sites);
