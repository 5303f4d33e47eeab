// Writing a profile in any format.
#pragma once

#include "formats/format.h"

/// Brings the profile to the shape that the format needs, and writes it.
MUST_USE quern_error *save_profile(quern_profile *profile, const struct format *format,
                                   const struct write_settings *settings, struct output *output);
