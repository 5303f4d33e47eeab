// The aggregations of stacks that DTrace prints.
#pragma once

#include "formats/format.h"

bool dtrace_detect(struct input *input);
MUST_USE quern_error *dtrace_read(const struct reading *reading);
