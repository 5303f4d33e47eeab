// The kernel's records in the order of their times, from all the files of a recording. Each CPU's
// buffer is written in turn, so a sample may be stored before the mapping that explains it.
#pragma once

#include "formats/format.h"
#include "formats/perf_data/records.h"

struct waiting_record {
    uint64_t time, number;
    struct record record;
};

struct record_source {
    struct record_stream stream;
    /// In a folder: the earliest time from each batch of records onward.
    ARRAY(uint64_t) floors;
    size_t count; ///< Of the records that were read.
    bool has_ended;
};

struct record_order {
    const struct reading *reading;
    struct recording *recording;
    struct blocks blocks;
    ARRAY(struct record_source) sources;
    size_t current;
    ARRAY(struct waiting_record) waiting; ///< A heap.
    uint64_t count;
    uint64_t limit; ///< No record that is still to be read is earlier.
    uint64_t latest, latest_of_last_round;
    bool has_samples, is_salvaged;
};

/// `order` starts with only its first two members set. The input stays the caller's.
MUST_USE quern_error *order_add_source(struct record_order *order, struct input *input);
/// A folder's files have no rounds. Give the last source's records once more, from `input`, so that
/// their times are known beforehand.
MUST_USE quern_error *order_preview_source(struct record_order *order, struct input *input);

/// The caller releases the record's block. perf's own records go to the recording.
MUST_USE quern_error *order_next(struct record_order *order, struct record *record);
void order_free(struct record_order *order);
