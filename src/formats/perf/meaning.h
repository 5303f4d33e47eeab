// What perf's names of events and objects mean, in its text and its data alike.
#pragma once

#include "model/profile.h"

/// The event that counts samples.
enum { PERF_SAMPLES };

/// Makes the profile one of stacks, with that event.
MUST_USE quern_error *perf_events_start(quern_profile *profile);
/// `written` is the name as perf has it. Without periods, a clock does not count nanoseconds.
MUST_USE quern_error *perf_event_intern(quern_profile *profile, struct span written,
                                        bool has_period, uint32_t *event);
void perf_events_finish(quern_profile *profile);

enum frame_type perf_frame_type(struct span object);
