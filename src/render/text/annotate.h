// A function's listing beside its source or its instructions.
#pragma once

#include "render/text/code_cells.h"

/// Sets `*has_bound` if it prints one.
MUST_USE quern_error *annotate_print(const struct code_rows *rows, const struct code_style *style,
                                     const struct terminal *terminal, struct output *output,
                                     bool *has_bound);
