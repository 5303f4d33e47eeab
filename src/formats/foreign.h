// Files that quern does not read but can name, so that a refusal says what to do.
#pragma once

#include "io/input.h"

struct foreign_kind;

/// Peeks at the input. NULL if it is of no such kind.
const struct foreign_kind *foreign_detect(struct input *input);
MUST_USE quern_error *error_foreign(const struct foreign_kind *kind);
