// Splits a piece of a heaptrack file into lines, and reads the numbers of the plain ones.
#pragma once

#include "base/array.h"
#include "base/workers.h"

enum { MOST_NUMBERS = 2 };

struct record {
    uint64_t numbers[MOST_NUMBERS];
    uint32_t size; ///< Of its line, with the line feed.
    /// So many numbers, each after one blank, are all that follows its letter. If 0, they are not.
    uint32_t count;
};

struct record_scan {
    ARRAY(struct record) records;
    quern_error *error;
    struct worker_gap gap;
};

/// `text` ends in a line feed, and is padded as a piece is. With `is_portable` it reads no numbers.
void record_scan_run(struct record_scan *scan, struct span text, bool is_portable);
void record_scan_free(struct record_scan *scan);
