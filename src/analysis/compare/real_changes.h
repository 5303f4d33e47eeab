// Which changes between two sets of runs are more than noise.
#pragma once

#include "analysis/compare/diff.h"
#include "analysis/compare/runs.h"

/// One event in the runs of both sides.
struct trial {
    struct run_column columns[2];
    size_t counts[2];
    struct noise_model model; ///< For a 95% interval.
    long double *costs;       ///< Room for a series.
    struct arena arena;
};

/// The comparison has runs.
MUST_USE quern_error *trial_start(struct trial *trial, const struct comparison *comparison,
                                  size_t event);
void trial_free(struct trial *trial);
/// Of the total if `row` is NULL. It lasts until the next call.
struct series trial_series(const struct trial *trial, const struct diff_row *row,
                           enum metric metric);

/// Gives each row its `test`. Negative costs are refused.
MUST_USE quern_error *diff_test_rows(struct diff *diff, const struct comparison *comparison);

/// Each run's speed among all, by the functions that have not changed. Sets NULL if there are too
/// few of those. `functions` has been tested.
MUST_USE quern_error *trial_paces(struct trial *trial, const struct diff *functions,
                                  long double **paces);

/// By function of the new side: 1 if its self cost has really grown, -1 if it has really shrunk,
/// and else 0, as all are for negative costs. Sets NULL for a comparison without runs.
MUST_USE quern_error *real_changes_make(const struct comparison *comparison, size_t event,
                                        struct arena *arena, int8_t **signs);
