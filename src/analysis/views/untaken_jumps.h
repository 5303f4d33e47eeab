// The runs of conditional jumps that Callgrind does not write.
#pragma once

#include "analysis/views/listing.h"
#include "symbols/instruction.h"

/// Whether the profile was recorded with --collect-jumps=yes.
bool profile_has_jumps(const quern_profile *profile);

/// Takes a listing by instruction of such a profile, or of a part of it, and the function's
/// instructions in the order of their addresses. Does nothing without the event Ir.
MUST_USE quern_error *add_untaken_jumps(struct listing *listing, const struct call_graph *calls,
                                        const struct instruction *instructions, size_t count);
