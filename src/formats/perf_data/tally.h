// Adds up a recording's samples by stack, thread and event, before any address has a name.
#pragma once

#include "formats/perf_data/order.h"
#include "formats/perf_data/walk.h"

/// The ids are NO_INDEX where they were not recorded.
struct sampled_thread {
    uint32_t name; ///< In the recording's strings, or 0.
    uint32_t process, thread, cpu;
};

struct tally_key {
    uint32_t stack;  ///< The root for samples whose time is not kept.
    uint32_t thread; ///< NO_INDEX unless labels are kept.
    uint32_t attribute;
};

struct tally_row {
    struct tally_key key;
    int64_t samples, period;
};

struct tally_sample {
    uint64_t time;
    int64_t period;
    size_t row;
};

struct tally {
    struct machine machine;
    struct shared_places places;
    struct tree tree; ///< Keyed by place.
    SET(struct sampled_thread) threads;
    ARRAY(struct tally_row) rows;       ///< In the order of their first samples.
    ARRAY(struct tally_sample) samples; ///< Only for a timeline.
    byte_array kernel_symbols;          ///< If they were read beforehand.
    uint64_t sample_count;              ///< Of records, each of which may count for several events.
};

/// `tally` starts zeroed. Free it even after an error.
MUST_USE quern_error *tally_samples(struct tally *tally, struct record_order *order);
void tally_free(struct tally *tally);

/// Names the places, and fills the profile.
MUST_USE quern_error *tally_to_profile(struct tally *tally, const struct reading *reading);
