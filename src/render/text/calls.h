// Functions between their callers and their callees.
#pragma once

#include "analysis/views/call_graph.h"
#include "analysis/views/report.h"
#include "render/text/terminal.h"

struct calls_view {
    const struct call_graph *graph;
    const index_array *functions;
    struct event_list shown;
    uint32_t event; ///< To sort by, and for a table the one to show.
    size_t top;     ///< The most callers, and the most callees, to list; 0 for all.
};

MUST_USE quern_error *calls_print(const struct calls_view *view, const struct terminal *terminal,
                                  struct output *output);
MUST_USE quern_error *calls_write_json(const struct calls_view *view, struct output *output);
