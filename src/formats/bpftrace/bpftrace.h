// The maps that bpftrace prints, where their keys hold stacks.
#pragma once

#include "formats/format.h"

bool bpftrace_detect(struct input *input);
MUST_USE quern_error *bpftrace_read(const struct reading *reading);
