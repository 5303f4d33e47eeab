// One chunk: its metadata, then its pools, then its events.
#pragma once

#include "formats/format.h"
#include "formats/jfr/text.h"

enum { JFR_HEADER_SIZE = 68 };

struct jfr_chunk {
    struct span bytes;
    uint64_t size, metadata_at, ticks_per_second;
    int64_t start, duration, start_ticks; ///< The first two in nanoseconds.
    bool is_finished;
    int64_t lost_samples;
    size_t at; ///< The record being read, and so the place of an error.
};

/// Damage leaves the profile as it was.
MUST_USE quern_error *jfr_read_chunk(const struct reading *reading, struct jfr_decoder *decoder,
                                     struct jfr_chunk *chunk);
