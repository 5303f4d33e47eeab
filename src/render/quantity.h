// Costs and shares as people read them.
#pragma once

#include "base/number.h"
#include "model/profile.h"

/// "1,234", or with a unit that suits its size where the event is a time or bytes: "12.3 ms".
struct numeral cost_text(const quern_profile *profile, size_t event, int64_t cost);
/// The cost of one of `calls` calls, which is above 0.
struct numeral cost_per_call_text(const quern_profile *profile, size_t event, int64_t cost,
                                  int64_t calls);
/// Whether cost_text() names a unit.
bool event_has_unit(const quern_profile *profile, size_t event);
/// As the JSON and the CSV have it: no groups, and no rounding but of a mean of runs.
struct numeral cost_exact(const quern_profile *profile, size_t event, int64_t cost);

/// "41.72%"; "-" where `whole` is 0.
struct numeral share_text(int64_t part, int64_t whole);
/// "+1,234" or "-12.3 ms".
struct numeral change_text(const quern_profile *profile, size_t event, int64_t before,
                           int64_t after);
/// The change as a signed share of `whole`: "+6.00%"; "-" where that is 0.
struct numeral growth_text(int64_t before, int64_t after, int64_t whole);
struct numeral count_text(int64_t count);
struct numeral bytes_text(int64_t bytes);
struct numeral duration_text(int64_t nanoseconds);

/// "" for 1, else "s".
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
