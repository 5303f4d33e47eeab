// What a profile is, in a few counts.
#pragma once

#include "model/profile.h"

struct overview {
    size_t functions, files, objects, threads;
    size_t bounded_functions; ///< Their inclusive costs are upper bounds.
    size_t arcs, stacks;      ///< Each is 0 in the other shape.
    bool has_exact_stacks;
};

MUST_USE quern_error *overview_make(struct overview *overview, const quern_profile *profile);

/// Whether any function has a caller.
bool profile_has_calls(const quern_profile *profile);
/// Whether it names more than one.
MUST_USE quern_error *profile_has_threads(const quern_profile *profile, bool *has_threads);
