// Derived events that a user defines, and the usual ones of Valgrind's, which exist once named.
#pragma once

#include "model/profile.h"

struct definitions {
    const char *const *texts; ///< Each is "NAME = FORMULA".
    size_t count;
    const char *named[3]; ///< Events that are asked for, with commas between. Each may be NULL.
};

/// Refuses one that is not well formed, so that no input has to be read first.
MUST_USE quern_error *definitions_check(const struct definitions *definitions);
MUST_USE quern_error *definitions_apply(const struct definitions *definitions,
                                        quern_profile *profile);
