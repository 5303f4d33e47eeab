// Any bytes as a JSON string.
#pragma once

#include "io/output.h"

/// Stray bytes become U+FFFD. The result is safe inside an HTML script element too.
void json_string(struct output *output, struct span text);
