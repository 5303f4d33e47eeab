// Which functions a compiler has inlined into their callers.
#pragma once

#include "model/profile.h"

enum inlined { INLINED_NEVER, INLINED_PARTLY, INLINED_ALWAYS };

/// An enum inlined for each function, by its locations or nodes.
MUST_USE quern_error *functions_inlined(const quern_profile *profile, struct arena *arena,
                                        uint8_t **inlined);

/// Takes inlined frames out of the stacks, so that their hosts get their costs.
MUST_USE quern_error *stacks_hide_inlined(quern_profile *profile);
