// Inlined functions in a graph that was recorded by instruction.
#pragma once

#include "formats/format.h"

/// Moves the costs of inlined code to functions of their own, as the binaries' debug information
/// tells. The graph has instructions, and is left with the detail that the settings ask for.
MUST_USE quern_error *graph_show_inlined(const struct reading *reading);
