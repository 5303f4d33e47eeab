// A pprof file in memory. Its fields come in any order, so nothing can be resolved before the end.
#pragma once

#include "formats/pprof/pprof.h"
#include "io/protobuf.h"

/// Location ids that were left out of a sample, since the sample before it ends in the same ones.
struct gap {
    size_t at, size;   ///< `at` is the end of the sample's first field, in the held bytes.
    uint64_t left_out; ///< By this gap and all before it.
};

struct held_file {
    byte_array bytes; ///< Whole fields, and then whatever damage follows them.
    ARRAY(struct gap) gaps;
};

MUST_USE quern_error *held_read(struct held_file *held, struct input *input, size_t workers);
void held_free(struct held_file *held);

/// Where a held byte stood in the file.
uint64_t held_offset(const struct held_file *held, const char *at);

/// Goes through all samples in order, and fills their gaps. It starts zeroed.
struct gap_filler {
    size_t next_gap;
    struct span last; ///< The last long list of ids.
    byte_array room;  ///< Lists are put together at its end.
};

/// Takes a sample's first field if that is a long list of location ids, and gives the whole list.
/// Otherwise `*ids` is empty.
MUST_USE quern_error *held_take_ids(const struct held_file *held, struct gap_filler *filler,
                                    struct span *sample, struct span *ids);
