// A comparison as rows, and the verdict on it.
#pragma once

#include "analysis/views/breakdown.h"
#include "base/number.h"
#include "model/comparison.h"

/// Either side is NULL where the function is absent.
struct diff_row {
    const struct breakdown_row *sides[2];
};

enum metric { METRIC_SELF, METRIC_INCLUSIVE, METRIC_CALLS, METRIC_COUNT };

struct diff {
    const quern_profile *profiles[2];
    size_t event;
    bool is_normalized;
    struct breakdown breakdowns[2];
    ARRAY(struct diff_row) rows;
    size_t changed; ///< So many rows differ in self cost, inclusive cost or calls. They come first.
    uint64_t largest[METRIC_COUNT]; ///< Once it is sorted: how far each metric moved at most.
};

/// Fills in the rows in no order. The comparison may be without a base.
MUST_USE quern_error *diff_pair(struct diff *diff, const struct comparison *comparison,
                                enum breakdown_kind by);
/// Also orders them. The first `wanted` rows, or all for 0, are those that moved most.
MUST_USE quern_error *diff_make(struct diff *diff, const struct comparison *comparison,
                                enum breakdown_kind by, size_t wanted);
void diff_free(struct diff *diff);

static inline const struct breakdown_row *diff_row_name(const struct diff_row *row)
{
    return row->sides[NEW] ? row->sides[NEW] : row->sides[BASE];
}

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

/// The total, or one function's inclusive cost, held to a limit.
struct gate {
    const struct diff_row *row; ///< NULL for the total.
    int64_t costs[2];
    bool fails;
};

struct verdict {
    ARRAY(struct gate) gates;
    percentage limit; ///< Below 0 for none.
    bool fails;
};

/// Guards the functions that are named, or else the total, and warns where that proves little.
MUST_USE quern_error *diff_judge(const struct diff *diff, const char *const *names, size_t count,
                                 struct verdict *verdict, struct warnings *warnings);
void verdict_free(struct verdict *verdict);
