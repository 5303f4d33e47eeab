// Callgrind and its subset Cachegrind, with the dialects of other producers.
#pragma once

#include "formats/format.h"

bool callgrind_detect(struct input *input);
MUST_USE quern_error *callgrind_read(const struct reading *reading);
