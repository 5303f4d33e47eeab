// Keeping CPUs, scheduling policies and threads apart, as frames outside every stack.
#pragma once

#include "model/profile.h"

struct leading_frames {
    bool cpus, schedulers, threads;
};

/// Costs without such a label get no frame.
MUST_USE quern_error *leading_frames_add(quern_profile *profile, struct leading_frames wanted);
