// Callgrind and its subset Cachegrind, with the dialects of other producers.
#pragma once

#include "formats/format.h"

bool callgrind_detect(struct input *input);
/// A guess from the first line, as Valgrind writes it.
bool cachegrind_is_likely(struct input *input);
MUST_USE quern_error *callgrind_read(const struct reading *reading);
MUST_USE quern_error *callgrind_write(quern_profile *profile, const struct write_settings *settings,
                                      struct output *output);
MUST_USE quern_error *cachegrind_write(quern_profile *profile,
                                       const struct write_settings *settings,
                                       struct output *output);
