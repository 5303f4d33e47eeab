// Classifies the lines of a piece, and gives each distinct frame line a number.
#pragma once

#include "base/pool.h"
#include "base/workers.h"
#include "formats/perf/line.h"

/// The last time that a frame line came.
struct sighting {
    uint32_t place;    ///< In the history, which may have been overwritten there since.
    uint32_t follower; ///< The frame after it, or 0.
};

/// What one scanner remembers from piece to piece.
struct perf_memory {
    struct pool lines;
    index_array history;              ///< A ring of the latest frames, with 0 between two stacks.
    ARRAY(struct sighting) sightings; ///< By line.
    uint32_t next_place;
    struct worker_gap gap;
};

/// A line, or a run of frame lines.
struct perf_token {
    struct span line; ///< The first.
    enum line_kind kind;
    uint32_t first; ///< In `headers`, or for frames in `stacks`.
    uint32_t count; ///< Of frames.
};

struct perf_scan {
    ARRAY(struct perf_token) tokens;
    index_array stacks; ///< The numbers of frame lines.
    ARRAY(struct header) headers;
    /// Lines with a number from `first_new` on are new, and older ones with such numbers forgotten.
    ARRAY(struct span) new_lines;
    uint32_t first_new;
    quern_error *error;
    struct worker_gap gap;
};

/// With `guesses` it is faster, and gives the same.
void perf_scan_piece(struct perf_scan *scan, struct perf_memory *memory, struct span text,
                     bool guesses);
void perf_scan_free(struct perf_scan *scan);
void perf_memory_free(struct perf_memory *memory);
