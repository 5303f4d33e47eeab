// From one shape of profile to the other, in place. Each does nothing if the shape is right.
#pragma once

#include "model/profile.h"

/// Exact: a frame is a node of level 2 if its function is also nearer the root.
MUST_USE quern_error *profile_to_graph(quern_profile *profile);

/// Exact for a graph with full chains. Any other gets an estimate for each event, and a warning.
MUST_USE quern_error *profile_to_stacks(quern_profile *profile);

/// Likewise, and then adds up the stacks that differ in neither their functions nor their thread.
/// The only label that stays is LABEL_THREAD_NAME, which holds what thread_name() gives.
MUST_USE quern_error *profile_to_plain_stacks(quern_profile *profile);

/// Adds up what differs only in the positions that `detail` leaves out, as a reader would have.
MUST_USE quern_error *profile_limit_detail(quern_profile *profile, enum detail detail);
