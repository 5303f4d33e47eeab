// Whether a comparison keeps within a limit.
#pragma once

#include "analysis/compare/diff.h"

/// From the best to the worst.
enum outcome { OUTCOME_HELD, OUTCOME_INCONCLUSIVE, OUTCOME_REGRESSED };

/// The total, or one function's inclusive cost, held to a limit.
struct gate {
    const struct diff_row *row; ///< NULL for the total.
    int64_t costs[2];
    enum outcome outcome; ///< By a limit of 0 if there is none.
    bool fails;           ///< It regressed, and there is a limit.
    // Only with runs.
    struct change change;
    struct change paced; ///< With the drift of the machine taken out, if it `has_paced`.
    bool has_paced, is_decided_by_pace;
    size_t runs_to_settle; ///< A side, if it is inconclusive; 0 if it would take too many.
};

struct verdict {
    ARRAY(struct gate) gates;
    percentage limit; ///< Below 0 for none.
    enum outcome outcome;
    bool fails;
    // Only with runs.
    size_t runs[2];
    int64_t samples[2]; ///< Of all of a side's runs, if the event `is_sampled`.
    bool is_sampled;
};

/// Guards the functions that are named, or else the total, and warns where that proves little.
MUST_USE quern_error *diff_judge(const struct diff *diff, const struct comparison *comparison,
                                 const char *const *names, size_t count, struct verdict *verdict,
                                 struct warnings *warnings);
/// The verdict on an event's total without a limit, for a comparison with runs. Negative costs give
/// it no gate.
MUST_USE quern_error *judge_total(const struct comparison *comparison, size_t event,
                                  struct verdict *verdict);
void verdict_free(struct verdict *verdict);
