// A call graph in Graphviz's language.
#pragma once

#include "analysis/pruned_graph.h"
#include "io/output.h"

MUST_USE quern_error *dot_write(const struct pruned_graph *graph, struct output *output);

/// Runs Graphviz's dot on it. `type` is "svg", "png" or "pdf", and `name` is for messages.
MUST_USE quern_error *dot_draw(const struct pruned_graph *graph, const char *type, const char *name,
                               struct output *output);

/// "Left out: ...", or empty if nothing is.
MUST_USE quern_error *dot_omissions(const struct pruned_graph *graph, struct arena *arena,
                                    struct span *text);
