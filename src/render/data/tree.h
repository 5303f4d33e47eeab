// A call tree as JSON: a flat list in preorder, so that no reader has to recurse.
#pragma once

#include "io/output.h"
#include "render/tree_view.h"

void tree_write_json(const struct tree_view *view, struct output *output);
