// What to show of a comparison, in any form: its verdict and its first `shown` rows.
#pragma once

#include "analysis/compare/diff.h"
#include "analysis/views/report.h"

struct diff_view {
    const struct diff *diff;
    const struct verdict *verdict;
    size_t shown;
    struct event_list events; ///< For JSON.
    bool has_size_limit;      ///< For Markdown.
};
