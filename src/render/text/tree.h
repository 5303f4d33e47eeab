// A call tree as indented text.
#pragma once

#include "render/text/terminal.h"
#include "render/tree_view.h"

MUST_USE quern_error *tree_print(const struct tree_view *view, const struct terminal *terminal,
                                 struct output *output);
