// Cuts text into pieces of whole lines, scans them on several threads and joins them in order.
#pragma once

#include "io/input.h"

/// Readable bytes after a piece, so that vector loads need no bounds checks.
enum { PIECE_PADDING = 128 };

struct piece {
    struct span text; ///< Not empty, and ends in '\n'.
    /// The input's last line had no line end. It is a piece of its own, with one added.
    bool is_unterminated;
    /// Below MAX_WORKERS. Pieces with the same number are scanned one after another, in file order,
    /// so their scans can share what they learn. There are no more numbers than threads.
    size_t scanner;
};

struct piece_steps {
    /// Side by side, on the state of worker number `worker`.
    void (*scan)(void *context, size_t worker, const struct piece *piece);
    /// One at a time, in file order, while the piece's text is still there.
    quern_error *(*join)(void *context, size_t worker, const struct piece *piece);
    size_t spare_workers; ///< As in struct job_steps.
};

/// The first piece is joined before any other is scanned, so a header can steer the workers.
/// `piece_size` is a target, and 0 picks one that stays in the processor's cache.
MUST_USE quern_error *pieces_run(struct input *input, const struct piece_steps *steps,
                                 void *context, size_t workers, size_t piece_size);
