// The files of Python's cProfile, and of its sampler.
#pragma once

#include "formats/format.h"

bool pstats_detect(struct input *input);
MUST_USE quern_error *pstats_read(const struct reading *reading);
