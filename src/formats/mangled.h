// The names that a profiler left mangled, in whatever format.
#pragma once

#include "formats/format.h"

/// For a profile that has been read. Functions whose names become the same are added up.
MUST_USE quern_error *demangle_functions(const struct reading *reading, bool omits_parameters);
