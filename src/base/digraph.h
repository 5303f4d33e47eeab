// Items grouped by a small key, and the strongly connected components of a directed graph.
#pragma once

#include "base/arena.h"

/// The members of bucket k are members[starts[k]] up to members[starts[k + 1]].
/// As a directed graph, a bucket is a vertex and its members are the vertices it points to.
struct buckets {
    size_t count;
    uint32_t *starts, *members;
};

/// Puts each i, in order, into bucket keys[i]; a key of NO_INDEX into none.
MUST_USE quern_error *buckets_fill(struct buckets *buckets, struct arena *arena,
                                   size_t bucket_count, const uint32_t *keys, size_t item_count);

/// Numbers the components so that an edge never leads to a higher number.
MUST_USE quern_error *strong_components(const struct buckets *graph, struct arena *arena,
                                        uint32_t **component_of, size_t *component_count);
