// Changes between runs, and verdicts on them, in words.
#pragma once

#include "analysis/compare/verdict.h"

/// `cost` against the base's mean, in millionths of a percent. That mean is above 0.
int128 change_percent(const struct change *change, long double cost);
/// "+10.6% to +25.1%", "exact", or "-" where the base has nothing.
struct numeral interval_percent_text(const struct change *change);
/// Likewise of a tested row, but in costs where the base has nothing: "12 ms to 30 ms".
struct numeral row_interval_text(const struct diff *diff, const struct diff_row *row);

/// "regressed", "held" or "inconclusive".
const char *outcome_name(enum outcome outcome);
/// What a gate's sentence starts with, such as "Failed"; NULL if there is nothing to judge.
const char *gate_title(const struct verdict *verdict, const struct gate *gate);
/// "the total", "the total of Ir" or "the inclusive cost of main".
MUST_USE quern_error *gate_subject(const struct diff *diff, const struct gate *gate,
                                   bool names_event, struct arena *arena, struct span *text);
/// What follows the subject: "grew by 6.00%, from 100 to 106, over the limit of 2%".
MUST_USE quern_error *gate_text(const struct diff *diff, const struct verdict *verdict,
                                const struct gate *gate, struct arena *arena, struct span *text);
/// What would settle an inconclusive gate, as sentences; else empty.
MUST_USE quern_error *gate_advice(const struct verdict *verdict, const struct gate *gate,
                                  struct arena *arena, struct span *text);
/// "5 runs with 6,012 samples"
MUST_USE quern_error *runs_text(const struct verdict *verdict, enum side_id side,
                                struct arena *arena, struct span *text);
/// What a picture of runs has to say of them. It is empty for any other comparison.
MUST_USE quern_error *runs_caption(const struct comparison *comparison, size_t event,
                                   struct arena *arena, struct span *text);
