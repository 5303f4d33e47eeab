// A call tree as indented text.
#pragma once

#include "analysis/views/call_tree.h"
#include "render/text/terminal.h"

MUST_USE quern_error *tree_print(const quern_profile *profile, uint32_t event,
                                 const struct stack_tree *stacks,
                                 const struct call_tree_settings *settings,
                                 const struct terminal *terminal, struct output *output);
