// What an event counts, in words.
#pragma once

#include "model/profile.h"

/// The long name that the profile gives it, or else what Valgrind means by its name. May be empty.
struct span event_meaning(const quern_profile *profile, size_t event);
