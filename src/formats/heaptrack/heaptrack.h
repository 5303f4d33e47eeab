// heaptrack's record of every allocation, as its interpreter writes it.
#pragma once

#include "formats/format.h"

bool heaptrack_detect(struct input *input);
MUST_USE quern_error *heaptrack_read(const struct reading *reading);
