// Which functions to show between their callers and their callees, in any form.
#pragma once

#include "analysis/compare/calls.h"
#include "analysis/views/report.h"

struct calls_view {
    const struct compared_calls *calls;
    const index_array *functions;
    struct event_list shown;
    uint32_t event; ///< To sort by, and for a table the one to show.
    size_t top;     ///< The most callers, and the most callees, to list; 0 for all.
};
