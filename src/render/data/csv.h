// Fields of comma-separated values, as RFC 4180 quotes them.
#pragma once

#include "io/output.h"

/// Text that a spreadsheet would take for a formula gets a leading apostrophe.
void csv_text(struct output *output, struct span text);
