// Cuts folded lines into frames, on a worker of its own.
#pragma once

#include "base/number.h"
#include "base/pool.h"
#include "base/workers.h"
#include "io/input.h"

/// Counts are kept with this many decimals until the file has shown how many it needs.
enum { COUNT_DECIMALS = 9 };

struct folded_line {
    int128 count;
    uint32_t number;        ///< In the piece, from 1.
    uint32_t shared, fresh; ///< Frames that it has in common with the line before, and others.
};

struct frame_end {
    size_t next;       ///< Where the next frame starts.
    size_t decided_by; ///< No byte from here on had a say in this frame or an earlier one.
};

struct folded_scan {
    const struct input *input;
    unsigned columns;                ///< As in the read settings.
    struct pool *texts;              ///< Of frames, as written. It is not for the join.
    ARRAY(struct span) new_texts;    ///< Those that this piece added to it.
    index_array frames;              ///< The fresh ones of all lines.
    struct span waiting[POOL_BATCH]; ///< The frames after those, which have no id yet.
    size_t waiting_count;
    ARRAY(struct folded_line) lines;
    ARRAY(struct frame_end) ends;
    uint32_t line_count, bad_lines, first_bad_line;
    bool has_one_column, has_separator;
    int decimals;
    quern_error *error;
    struct worker_gap gap;
};

void folded_scan_piece(struct folded_scan *scan, struct pool *texts, struct span text);
void folded_scan_free(struct folded_scan *scan);

/// How many of its decimals a count needs.
int count_decimals(int128 count);
/// Whether blanks and a count end the text.
bool ends_in_count(struct span stack);
