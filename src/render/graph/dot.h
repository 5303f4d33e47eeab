// A call graph in Graphviz's language.
#pragma once

#include "analysis/views/pruned_graph.h"
#include "io/output.h"
#include "render/hints.h"

/// "svg", "png" or "pdf" if the path ends so, or else NULL.
const char *dot_picture_type(const char *path);

/// Writes DOT, or runs Graphviz's dot on that if `path`, the output's, names a picture.
MUST_USE quern_error *dot_write_as_named(const struct pruned_graph *graph, const char *path,
                                         const struct hints *hints, struct output *output);

/// "Left out: ...", or empty if nothing is.
MUST_USE quern_error *dot_omissions(const struct pruned_graph *graph, const struct hints *hints,
                                    struct arena *arena, struct span *text);
