// What the public functions share.
#pragma once

#include "model/profile.h"

/// Hands the warnings to the callback, which may be NULL, and forgets them.
void deliver_warnings(struct warnings *warnings, quern_warning_fn *on_warning, void *context);

quern_function describe_function(const quern_profile *profile, uint32_t function);

/// NULL names the default event. Refuses a profile without any.
MUST_USE quern_error *choose_event(const quern_profile *profile, const char *name, uint32_t *event);
