// V8's CPU and heap profiles, alone or inside a trace.
#pragma once

#include "formats/v8/nodes.h"

struct v8_profile {
    struct node_table table;
    index_array samples; ///< Node ids.
    cost_array deltas, timestamps;
    uint32_t start, end; ///< Words, since their unit depends on the layout.
    uint32_t labels;
    struct place samples_place;
    bool has_nodes, has_head, has_sizes;
};

extern const struct json_format v8_json;

void v8_free(struct v8_profile *v8);

/// Reads the current member, or skips it if a CPU profile has none of that name.
MUST_USE quern_error *v8_read_member(struct document *document, struct v8_profile *v8);
MUST_USE quern_error *v8_append(struct v8_profile *v8, const struct v8_profile *chunk);

/// Builds the sum of CPU profiles.
MUST_USE quern_error *v8_build_cpu(struct document *document, struct v8_profile *profiles,
                                   size_t count);
MUST_USE quern_error *v8_build_heap(struct document *document, struct v8_profile *v8);
