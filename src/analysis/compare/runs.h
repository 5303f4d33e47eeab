// The costs of each run of one side, by function. They are all that is kept of the single runs.
#pragma once

#include "analysis/views/breakdown.h"

struct run_event {
    uint32_t name;
    uint32_t
        counter; ///< The name of the event that counts its samples, which may be its own; or 0.
    long double unit; ///< What a cost of 1 stands for, in nanoseconds if it is a time.
    bool has_negatives;
};

struct run_costs {
    ARRAY(struct run_event) events;
    /// A row for each key: the self costs, and then the inclusive ones. Key 0 has the totals, and
    /// keys that came with later runs have none.
    cost_array costs;
};

struct runs {
    enum breakdown_kind by; ///< Rows of this kind are kept beside the functions.
    struct pool names, keys;
    ARRAY(struct run_costs) list;
};

/// Keeps the profile as the run `index`, and forgets any from there on.
MUST_USE quern_error *runs_add(struct runs *runs, size_t index, const quern_profile *profile);
void runs_free(struct runs *runs);

/// Finds a row of the runs' sum `profile`. Sets NO_INDEX if no run has it.
MUST_USE quern_error *runs_find(const struct runs *runs, const quern_profile *profile,
                                enum breakdown_kind by, const struct breakdown_row *row,
                                uint32_t *key);

enum { KEY_OF_TOTAL = 0 };

/// One event of the runs, in the unit that it has in their sum.
struct run_column {
    const struct runs *runs;
    struct run_source {
        uint32_t event; ///< Or NO_INDEX.
        long double factor;
    } * sources;         ///< By run.
    long double samples; ///< Of all runs, or 0 if the event is not sampled.
    bool is_sampled, has_negatives;
};

MUST_USE quern_error *run_column_make(struct run_column *column, const struct runs *runs,
                                      const quern_profile *profile, size_t event,
                                      struct arena *arena);
/// Fills in a cost for each run.
void run_column_read(const struct run_column *column, uint32_t key, bool is_inclusive,
                     long double *costs);

/// The event that counts this one's samples, which may be itself; or NO_INDEX.
uint32_t sample_counter(const quern_profile *profile, size_t event);
bool event_is_time(const quern_profile *profile, size_t event);
