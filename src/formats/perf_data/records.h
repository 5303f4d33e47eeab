// The fields of the kernel's records.
#pragma once

#include "formats/perf_data/recording.h"
#include "formats/perf_data/stream.h"

/// Where a sample was taken.
struct sampled_stack {
    uint64_t ip;
    struct span chain;      ///< Addresses and markers, leaf first.
    const char *registers;  ///< The user's, if the stack is to be unwound.
    uint64_t register_mask; ///< Which of them there are.
    struct span dump;       ///< The valid part.
    unsigned side;          ///< Of `ip`: PERF_RECORD_MISC_USER and the like.
};

struct sample_record {
    uint32_t attribute;
    uint32_t process, thread, cpu;
    uint64_t time, period;
    /// Of counters that were read: a value first in each entry, and an id at `id_offset`.
    struct span readings;
    size_t reading_size, id_offset;
    struct sampled_stack stack;
};

MUST_USE quern_error *parse_sample(struct recording *recording, struct record record,
                                   struct sample_record *sample);

/// Checks any record of the kernel's. `*time` is 0 where there is none.
MUST_USE quern_error *check_record(struct recording *recording, struct record record,
                                   uint64_t *time);
