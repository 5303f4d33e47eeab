// The steps from two profiles to a comparison, in the order in which they are taken.
#pragma once

#include "model/comparison.h"

/// Moves the second of a profile's two events into `base`, which is empty, as the base's first.
MUST_USE quern_error *sides_split(quern_profile *base, quern_profile *now);

/// Leaves both with only the events they share, in one order and unit, and with the same default
/// one: `name`, unless that is NULL. Warnings go to `now`.
MUST_USE quern_error *sides_align(quern_profile *base, quern_profile *now, const char *name);

/// Scales each event of `now` to the total that it has in `base`. Both may gain decimals.
MUST_USE quern_error *sides_normalize(quern_profile *base, quern_profile *now);

/// Makes means of sides that are sums of so many runs. Nothing is rounded, since both get the same
/// divisor. Calls have none, and so are no longer counted.
MUST_USE quern_error *sides_to_means(quern_profile *base, quern_profile *now, size_t base_runs,
                                     size_t new_runs);

/// Pairs up their functions. Those that only the base has join the table of `now`, as absent.
MUST_USE quern_error *sides_match(struct comparison *comparison, const quern_profile *base,
                                  quern_profile *now, struct arena *arena);

/// Makes `now` the difference by file and function, as cg_diff does. Afterwards `base` may only be
/// cleared.
MUST_USE quern_error *sides_subtract(quern_profile *base, quern_profile *now);

/// Turns matched sides of one event into stacks. Two estimates get the same ones, without lines.
MUST_USE quern_error *sides_to_stacks(const struct comparison *comparison, quern_profile *base,
                                      quern_profile *now);
