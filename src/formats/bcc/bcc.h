// The stacks that BCC's profile and offcputime print.
#pragma once

#include "formats/format.h"

bool bcc_detect(struct input *input);
MUST_USE quern_error *bcc_read(const struct reading *reading);
