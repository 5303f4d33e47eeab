// The columns and cells of one cost, alone or beside the base's.
#pragma once

#include "analysis/compare/diff.h"
#include "render/text/table.h"

enum { LONGEST_COST_BAR = 10 };

/// Alone, a cost has its share of the total. In a comparison it has the base's cost, the change,
/// and that as a share of the base's total. Zeroed members show all that, and no bar.
struct cost_style {
    const quern_profile *sides[2];
    uint32_t event;
    bool omits_costs, omits_shares, omits_base, omits_zeros;
    bool is_sorted; ///< The title of the cost, or of its change, says so.
    size_t bar_width;
    uint64_t full_bar; ///< The cost or the change that fills it; 0 for the total.
};

static inline struct cost_style cost_style_of(const struct comparison *comparison, uint32_t event)
{
    return (struct cost_style){{comparison->sides[BASE], comparison->sides[NEW]}, event};
}

struct shown_cost {
    int64_t sides[2];
    bool is_bound[2], is_absent[2];
    bool is_estimate; ///< Even if the profiles are none.
    enum color color; ///< Unless it is plain, it takes the place of the colour by share.
};

/// A row's self or inclusive cost.
struct shown_cost cost_of_row(const struct diff_row *row, enum metric metric, size_t event);

void cost_columns(struct table *table, const struct cost_style *style, const char *title);
void cost_cells(struct table *table, const struct cost_style *style, struct shown_cost cost);
/// As many empty cells.
void cost_skip(struct table *table, const struct cost_style *style);

/// "1,234 (5.00%)", or "1,000 → 1,234 (+2.34%)". Without costs, only what is in the brackets.
MUST_USE quern_error *cost_phrase(const struct cost_style *style, struct shown_cost cost,
                                  struct arena *arena, struct span *text);
/// "self 1 (1.00%), inclusive 2 (2.00%), 3 calls"
MUST_USE quern_error *row_phrase(const struct cost_style *style, const struct diff_row *row,
                                 struct arena *arena, struct span *text);

/// One column, or in a comparison two, which are empty unless calls were counted.
void calls_columns(struct table *table, const struct cost_style *style);
/// `calls` is by side, or NULL for empty cells.
void calls_cells(struct table *table, const struct cost_style *style, const int64_t *calls);
bool counts_calls(const struct cost_style *style);
