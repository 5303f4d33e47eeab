// libdw ends the process when some of its allocations fail. This turns that into an error.
#pragma once

#include <elfutils/libdw.h>

#include "base/error.h"

/// Runs `work`, which may be left at any call of libdw, so all that it owns is in `context`.
/// After error_no_memory(), `dwarf` is good only for dwarf_end().
MUST_USE quern_error *dwarf_guard(Dwarf *dwarf, quern_error *(*work)(void *context), void *context);
