// A chunk's events, added up apart from the profile, so that a damaged chunk leaves no trace.
#pragma once

#include "formats/jfr/chunk.h"
#include "formats/jfr/pools.h"

struct jfr_sample {
    uint32_t kind;
    uint32_t trace, leaf, thread; ///< Entries, or NO_INDEX.
};

struct jfr_sum {
    int64_t count, weight;
};

/// Of the samples with one key.
struct jfr_sums {
    struct jfr_sum kept, dropped;
    uint32_t row; ///< In the profile, or NO_INDEX.
    uint32_t events[2];
};

struct jfr_moment {
    int64_t offset;
    struct jfr_sum sum;
    size_t key;
};

struct jfr_samples {
    struct jfr_pools *pools;
    const struct jfr_chunk *chunk;
    struct clock *clock;
    bool keeps_threads;
    bool is_async_profiler, has_default_state, has_tlab_events;
    bool has_sleepers;           ///< An execution sample is of a thread that slept.
    int64_t lost;                ///< CPU-time samples that the JVM could not take.
    SET(struct jfr_sample) keys; ///< One per sum.
    ARRAY(struct jfr_sums) sums;
    ARRAY(struct jfr_moment) moments; ///< Only for a timeline.
};

/// Tells from the pools, which must be complete, who wrote the chunk.
MUST_USE quern_error *jfr_samples_start(struct jfr_samples *samples);
/// Passes over a record that is no event of interest.
MUST_USE quern_error *jfr_samples_add(struct jfr_samples *samples, uint64_t class_id,
                                      struct jfr_cursor payload);
MUST_USE quern_error *jfr_samples_commit(struct jfr_samples *samples, quern_profile *profile);
void jfr_samples_free(struct jfr_samples *samples);

/// Puts the events in the order to show them, and makes the first the default.
MUST_USE quern_error *jfr_order_events(quern_profile *profile);
/// Says how many of the CPU-time samples of a whole file were lost.
MUST_USE quern_error *jfr_report_lost(const struct reading *reading, int64_t lost);
