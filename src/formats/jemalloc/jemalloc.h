// jemalloc's heap dumps.
#pragma once

#include "formats/format.h"

bool jemalloc_detect(struct input *input);
MUST_USE quern_error *jemalloc_read(const struct reading *reading);
