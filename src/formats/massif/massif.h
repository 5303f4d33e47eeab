// The snapshots of Valgrind's Massif, and the execution trees in the same layout.
#pragma once

#include "formats/format.h"

bool massif_detect(struct input *input);
MUST_USE quern_error *massif_read(const struct reading *reading);
