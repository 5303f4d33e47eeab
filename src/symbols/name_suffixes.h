// What compilers add to a name, and change from build to build.
#pragma once

#include "base/span.h"

/// Without Rust's hash, ".isra.0", " [clone .constprop.1]" and the like.
struct span symbol_without_suffixes(struct span name);
