// A whole timeline as spans that nest, with a track for each thread of each input.
#pragma once

#include "model/profile.h"

struct track {
    struct span process, thread, name; ///< As the labels have them; each may be empty.
    bool repeats_ids; ///< Those of an earlier track, which is of another input or CPU.
    size_t first_span, end_span;
};

/// In nanoseconds. A track has its spans in the order in which they begin, an outer one first.
struct track_span {
    int64_t start, end;
    uint32_t stack, track;
};

struct tracks {
    ARRAY(struct track) list;
    ARRAY(struct track_span) spans;
    struct arena arena;
};

/// Spans stay spans, and frames that touching samples share become one. Warns where the lengths of
/// samples are an estimate.
MUST_USE quern_error *tracks_make(struct tracks *tracks, quern_profile *profile, size_t event);
void tracks_free(struct tracks *tracks);
