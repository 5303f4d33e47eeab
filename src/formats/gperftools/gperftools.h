// The heap dumps and the CPU profiles of gperftools.
#pragma once

#include "formats/format.h"

bool gperftools_heap_detect(struct input *input);
MUST_USE quern_error *gperftools_heap_read(const struct reading *reading);
bool gperftools_cpu_detect(struct input *input);
MUST_USE quern_error *gperftools_cpu_read(const struct reading *reading);
