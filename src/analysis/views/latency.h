// How long the calls of each function take.
#pragma once

#include "model/profile.h"

enum latency_column {
    LATENCY_SUM,
    LATENCY_COUNT,
    LATENCY_MIN,
    LATENCY_MEDIAN,
    LATENCY_P90,
    LATENCY_P99,
    LATENCY_MAX,
    LATENCY_ID,
    LATENCY_COLUMNS
};
#define LATENCY_NAMES "sum|count|min|median|p90|p99|max|id"

struct latency_row {
    uint32_t function;
    int64_t values[LATENCY_COLUMNS];
};

typedef ARRAY(struct latency_row) latency_rows;

/// The event in whose unit the durations are.
uint32_t latency_event(const quern_profile *profile);

/// A row per function, or per XRay id, with a call that returned, by id or else with the largest
/// first.
MUST_USE quern_error *latency_make(const quern_profile *profile, enum latency_column sort,
                                   latency_rows *rows);
