// A comparison as rows.
#pragma once

#include "analysis/compare/noise.h"
#include "analysis/views/breakdown.h"
#include "base/number.h"
#include "model/comparison.h"

/// Whether a row's self cost changed by more than the noise of its runs.
struct row_test {
    uint32_t keys[2]; ///< In the runs of each side.
    struct change change;
    bool is_tested, is_significant;
};

/// Either side is NULL where the function is absent.
struct diff_row {
    const struct breakdown_row *sides[2];
    const struct row_test *test; ///< Only where diff_make() had runs.
};

enum metric { METRIC_SELF, METRIC_INCLUSIVE, METRIC_CALLS, METRIC_COUNT };

struct diff {
    const quern_profile *profiles[2];
    size_t event;
    bool is_normalized;
    bool has_runs; ///< Each row has its `test`.
    struct breakdown breakdowns[2];
    ARRAY(struct diff_row) rows;
    /// So many rows differ in self cost, inclusive cost or calls or, with runs, are significant.
    /// They come first.
    size_t changed;
    size_t tested; ///< With runs, so many have enough samples to tell.
    struct arena arena;
    uint64_t largest[METRIC_COUNT]; ///< Once it is sorted: how far each metric moved at most.
};

/// Fills in the rows in no order. The comparison may be without a base.
MUST_USE quern_error *diff_pair(struct diff *diff, const struct comparison *comparison,
                                enum breakdown_kind by);
/// Also orders them. The first `wanted` rows, or all for 0, are those that moved most.
MUST_USE quern_error *diff_make(struct diff *diff, const struct comparison *comparison,
                                enum breakdown_kind by, size_t event, size_t wanted);
void diff_free(struct diff *diff);

static inline const struct breakdown_row *diff_row_name(const struct diff_row *row)
{
    return row->sides[NEW] ? row->sides[NEW] : row->sides[BASE];
}

/// Its function's id on the new side, or NO_INDEX if it is no function and no line.
uint32_t diff_row_function(const struct comparison *comparison, const struct diff_row *row);

/// Appends the rows of a diff by function that a name means, as lookup_function() finds them on
/// either side, or with `is_strict` as lookup_sole_function() does.
MUST_USE quern_error *diff_find(const struct diff *diff, const char *name, bool is_strict,
                                index_array *rows);

/// Puts the first `wanted` rows, or all for 0, in order: by how far a metric moved, which without a
/// base is by its size, or with METRIC_COUNT by name.
void diff_sort(struct diff *diff, enum metric first, size_t wanted);

/// Of the diff's event; 0 where the function is absent.
int64_t diff_value(const struct diff *diff, const struct diff_row *row, enum side_id side,
                   enum metric metric);
/// Whether a side of the metric is a bound or an estimate.
bool diff_is_inexact(const struct diff *diff, const struct diff_row *row, enum metric metric);
/// Whether both sides have the metric.
bool diff_has_metric(const struct diff *diff, enum metric metric);
