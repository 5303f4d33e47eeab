// perf.data, as `perf record` writes it.
#pragma once

#include "formats/format.h"

bool perf_data_detect(struct input *input);
MUST_USE quern_error *perf_data_read(const struct reading *reading);
