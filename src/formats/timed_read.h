// Reading an input whose time is asked for, in two passes where that takes its extent.
#pragma once

#include "formats/format.h"

/// Runs the layout's reader with `reading->clock`, and refuses an input that lacks required time.
MUST_USE quern_error *read_with_clock(const struct reading *reading, const struct format *format,
                                      const struct layout *layout);
