// Keeping a range of time of a profile in memory, as its readers would have with --time.
#pragma once

#include "model/profile.h"
#include "model/time_range.h"

/// The profile needs a timeline. If that is summed by slices, the range has to follow their
/// borders.
MUST_USE quern_error *profile_keep_time(quern_profile *profile, struct interval nanoseconds);
