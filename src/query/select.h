// Applying a selection to one profile.
#pragma once

#include "query/query.h"

bool selection_needs_labels(const struct selection *selection);

/// Finds the event that the selection means, and may add a note to the profile.
MUST_USE quern_error *select_event(quern_profile *profile, const struct selection *selection,
                                   uint32_t *event);

/// Applies the range of time, the leading frames and the filters. `*event` follows its event, if
/// others are dropped.
MUST_USE quern_error *select_costs(quern_profile *profile, const struct request *request,
                                   enum side_id side, uint32_t *event);
