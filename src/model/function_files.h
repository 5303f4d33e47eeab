#pragma once

#include "model/profile.h"

/// For each function, the file to show. Where the input gives a function none, it is the
/// file that holds most of its cost.
MUST_USE quern_error *function_files(const quern_profile *profile, struct arena *arena,
                                     uint32_t **files);
