// JDK Flight Recorder files, from the JDK and from async-profiler.
#pragma once

#include "formats/format.h"

bool jfr_detect(struct input *input);
MUST_USE quern_error *jfr_read(const struct reading *reading);
