// What the text of every command starts with, and the cells that its tables share.
#pragma once

#include "analysis/views/report.h"
#include "model/comparison.h"
#include "render/text/table.h"

/// What was profiled, the totals of the events shown, and an empty line.
MUST_USE quern_error *print_heading(const quern_profile *profile, struct event_list shown,
                                    const struct terminal *terminal, struct output *output);

/// Likewise with both sides and their change, if the comparison has a base.
MUST_USE quern_error *print_compared_heading(const struct comparison *comparison,
                                             struct event_list shown,
                                             const struct terminal *terminal,
                                             struct output *output);

/// "FILE" or "FILE and 3 more".
MUST_USE quern_error *inputs_text(const quern_profile *profile, struct arena *arena,
                                  struct span *text);
/// "1,234 Ir" or "1.20 s cpu".
MUST_USE quern_error *total_text(const quern_profile *profile, size_t event, struct arena *arena,
                                 struct span *text);

/// "The filters keep 12.00% of 1,234 Ir", or empty without a filter.
MUST_USE quern_error *filter_text(const quern_profile *profile, size_t event, struct arena *arena,
                                  struct span *text);

/// What a reader of an event's costs must know: that it has no inclusive cost, and then what the
/// filters keep. It may be empty.
MUST_USE quern_error *caveat_text(const quern_profile *profile, size_t event, struct arena *arena,
                                  struct span *text);
/// The same and each side's range of time, for output that does not name its inputs. `base` may be
/// NULL.
MUST_USE quern_error *comparison_caveat_text(const quern_profile *base,
                                             const quern_profile *profile, size_t event,
                                             struct arena *arena, struct span *text);

#define ESTIMATE_LEGEND "~ marks an estimate: the profile holds a call graph, not stacks."

/// What goes before an inclusive cost: "≤" or "≥" for a bound, "~" for an estimate, or nothing.
const char *inexact_mark(const quern_profile *profile, bool is_bound);

/// Likewise before a self cost.
static inline const char *self_mark(const quern_profile *profile)
{
    return inexact_mark(profile, false);
}

/// Two cells: a cost after `mark`, and its share of the event's total.
void table_cost(struct table *table, const quern_profile *profile, size_t event, int64_t cost,
                const char *mark);
/// An empty cell where the profile counts no calls.
void table_calls(struct table *table, const quern_profile *profile, int64_t calls);

/// Explains the marks, if the profile's are estimates or `has_bound`.
void print_mark_legend(const quern_profile *profile, bool has_bound,
                       const struct terminal *terminal, struct output *output);

/// Says what the percentages of a comparison are of, if it has a base.
void print_share_legend(const struct comparison *comparison, const struct terminal *terminal,
                        struct output *output);

/// "function", "line", and so on; and the same as a column's title.
const char *breakdown_noun(enum breakdown_kind kind);
const char *breakdown_title(enum breakdown_kind kind);
