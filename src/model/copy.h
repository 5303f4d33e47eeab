#pragma once

#include "model/profile.h"

/// Fills an empty profile, which afterwards shares nothing with `from`. Ids stay as they are.
/// Warnings and durations are not copied.
MUST_USE quern_error *profile_copy(quern_profile *into, const quern_profile *from);
