// Takes the cheap inlined lines out of a listing by line, and keeps their sums.
#pragma once

#include "analysis/views/listing.h"
#include "analysis/views/report.h"

struct folded_file {
    uint32_t file;
    size_t lines;
    int64_t *costs[2]; ///< The self costs of its folded lines: the base's, and then the new ones.
};

typedef ARRAY(struct folded_file) folded_files;

/// A line stays if, for one of the events and on either side, it has `share` of the function's self
/// cost, or one of its calls has that of the inclusive cost. The files come hottest first, and
/// their costs last as long as the listing.
MUST_USE quern_error *listing_fold_inlined(struct listing *listing, const quern_profile *profile,
                                           struct event_list events, percentage share,
                                           folded_files *folded);
