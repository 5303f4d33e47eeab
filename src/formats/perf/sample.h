// Turns one sample after another into rows of the profile.
#pragma once

#include "formats/format.h"
#include "formats/perf/line.h"

/// What a frame's line says. Names are in the profile's strings.
struct perf_frame {
    uint64_t address;
    uint32_t name, object;
    uint32_t file, line;
    uint32_t location; ///< NO_INDEX until it is known; one with a source line is not kept.
    bool is_inlined, names_object;
};

struct samples {
    const struct reading *reading;
    quern_profile *profile;
    ARRAY(struct perf_frame) frames; ///< Of the open sample, leaf first.
    struct pool events;              ///< As written.
    index_array event_of;
    uint32_t event, labels;
    int64_t period;
    int128 time;
    index_array locations; ///< Of the open sample, root first. If it has any, `frames` is ignored.
    tree_trail trail;
    bool has_any; ///< A sample has been closed.
};

MUST_USE quern_error *samples_start(struct samples *samples, const struct reading *reading);
MUST_USE quern_error *samples_frame(struct samples *samples, const struct frame_text *text,
                                    struct perf_frame *frame);
/// Fills in the location of a frame that is not inlined.
MUST_USE quern_error *samples_locate(struct samples *samples, struct perf_frame *frame);
/// Starts a sample, without frames so far.
MUST_USE quern_error *samples_open(struct samples *samples, const struct header *header);
MUST_USE quern_error *samples_close(struct samples *samples);
void samples_free(struct samples *samples);
