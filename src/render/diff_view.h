// What to show of a comparison, in any form.
#pragma once

#include "analysis/compare/verdict.h"
#include "analysis/views/report.h"

/// One event's verdict, and its first `shown` rows.
struct diff_section {
    struct diff diff;
    struct verdict verdict;
    size_t shown;
};

struct diff_view {
    const struct comparison *comparison;
    ARRAY(struct diff_section) sections;
    struct event_list events; ///< For JSON, whose rows are those of the first section.
    bool has_size_limit;      ///< For Markdown.
};

static inline bool diff_view_fails(const struct diff_view *view)
{
    bool fails = false;
    for (size_t i = 0; i < view->sections.count; i++)
        fails |= view->sections.items[i].verdict.fails;
    return fails;
}
