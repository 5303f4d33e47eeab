// Events that a formula computes from others, such as "Ir + 10 Miss + 100 * Far".
#pragma once

#include "model/profile.h"

struct term {
    struct span name;
    int64_t factor;
};

/// Fails at the end, and at text that is no term.
bool formula_take_term(struct span *rest, struct term *term);
bool formula_is_well_formed(struct span text);
/// The first formula for a name holds.
MUST_USE quern_error *formula_add(quern_profile *profile, struct formula formula);

/// Gives each formula an event after the stored ones, so that views need not tell them apart.
MUST_USE quern_error *derived_events_compute(quern_profile *profile);
MUST_USE quern_error *derived_events_drop(quern_profile *profile);
