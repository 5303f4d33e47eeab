// Lining up the events of two profiles, so that their costs can be added or compared.
#pragma once

#include "model/profile.h"

/// Gives both the union of their events, in one order, unit and scale. Refuses profiles whose
/// required events differ, and one name with two units unless both are of time.
MUST_USE quern_error *match_events(quern_profile *into, quern_profile *from);

/// Brings one event of each profile to the finer of their units and scales.
MUST_USE quern_error *match_units(quern_profile *a, size_t event_of_a, quern_profile *b,
                                  size_t event_of_b);
