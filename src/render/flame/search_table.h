// What a picture's script needs to give a search's share, since narrow boxes are not drawn.
#pragma once

#include "analysis/views/call_tree.h"
#include "io/output.h"

/// Writes an element with the inclusive cost of each name, as viewer/svg/search.js reads it.
MUST_USE quern_error *write_search_table(const struct comparison *comparison, size_t event,
                                         const struct stack_tree *stacks,
                                         const struct call_tree *boxes, struct output *output);
