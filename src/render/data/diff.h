// A comparison as JSON or Markdown.
#pragma once

#include "analysis/compare/diff_view.h"
#include "io/output.h"

MUST_USE quern_error *diff_write_json(const struct diff_view *view, struct output *output);
MUST_USE quern_error *diff_write_markdown(const struct diff_view *view, struct output *output);
