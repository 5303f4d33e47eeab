// What the public functions share.
#pragma once

#include "model/profile.h"

/// Hands the warnings to the callback, which may be NULL, and forgets them.
void deliver_warnings(struct warnings *warnings, quern_warning_fn *on_warning, void *context);

quern_function describe_function(const quern_profile *profile, uint32_t id);
