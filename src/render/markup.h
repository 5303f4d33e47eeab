// Text inside XML and HTML.
#pragma once

#include "io/output.h"

/// Safe in content and in quoted attributes. Control characters and stray bytes become U+FFFD.
void markup_text(struct output *output, struct span text);
