// The text of `perf script`, and perf.data by way of it.
#pragma once

#include "formats/format.h"

bool perf_detect(struct input *input);
MUST_USE quern_error *perf_read(const struct reading *reading);

bool perf_data_detect(struct input *input);
/// Runs `perf script`.
MUST_USE quern_error *perf_data_read(const struct reading *reading);
