// The text of `perf script`.
#pragma once

#include "formats/format.h"

bool perf_detect(struct input *input);
MUST_USE quern_error *perf_read(const struct reading *reading);
