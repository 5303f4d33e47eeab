// V8's CPU and heap profiles, alone or inside a trace.
#pragma once

#include "formats/v8/nodes.h"

struct v8_profile {
    struct node_table table;
    index_array samples; ///< The ids of nodes, and once those are linked their places.
    cost_array deltas, timestamps;
    uint32_t start, end; ///< Words, since their unit depends on the layout.
    int64_t first_chunk; ///< In a trace: the time of its first event.
    uint32_t labels;
    struct place samples_place;
    struct doubt doubt; ///< stackprof's "samples" is a number.
    bool has_nodes, has_head, has_sizes;
    bool has_snapshot, has_edges; ///< Members of a heap snapshot.
    bool has_other_nodes;         ///< They are no objects.
};

extern const struct json_format v8_json;

void v8_free(struct v8_profile *v8);

/// Reads the current member, or skips it if a CPU profile has none of that name.
MUST_USE quern_error *v8_read_member(struct document *document, struct v8_profile *v8);
/// Reads a list of microseconds.
MUST_USE quern_error *v8_read_times(struct pull *pull, cost_array *times);
/// Adds the nodes and samples of `chunk`, with `deltas` for their times.
MUST_USE quern_error *v8_append(struct v8_profile *v8, const struct v8_profile *chunk,
                                const cost_array *deltas);

/// Builds the sum of CPU profiles.
MUST_USE quern_error *v8_build_cpu(struct document *document, struct v8_profile *profiles,
                                   size_t count);
MUST_USE quern_error *v8_build_heap(struct document *document, struct v8_profile *v8);
