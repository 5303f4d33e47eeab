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

/// How many rows a table and Markdown have, unless the user says.
enum { DIFF_TABLE_ROWS = 20, DIFF_MARKDOWN_ROWS = 100 };

struct diff_settings {
    enum breakdown_kind by;
    struct event_list events; ///< Each gets a section.
    percentage limit;         ///< Below 0 for none.
    const char *const *functions;
    size_t function_count;
    size_t top;     ///< 0 for no limit.
    bool lists_all; ///< Also the rows that did not change.
};

/// Fills in the sections of a view that has its comparison.
MUST_USE quern_error *diff_view_judge(struct diff_view *view, const struct diff_settings *settings,
                                      struct warnings *warnings);
void diff_view_free(struct diff_view *view);
