// Profiles in JSON: V8's, trace events and speedscope's.
#pragma once

#include "formats/format.h"

enum measure { MEASURE_SAMPLES, MEASURE_TIME, MEASURE_BYTES, MEASURES };

bool json_detect(struct input *input);
MUST_USE quern_error *json_read(const struct reading *reading);
MUST_USE quern_error *speedscope_write(quern_profile *profile,
                                       const struct write_settings *settings,
                                       struct output *output);
