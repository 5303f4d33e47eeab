// The order in which a graph is written. It follows from the names alone, so that equal sums
// give equal files.
#pragma once

#include "model/profile.h"

/// A node as it is written. Nodes that differ only in labels share one.
struct block {
    uint32_t object, file; ///< Ranks.
    uint32_t first_member, member_count;
    struct node node; ///< Its first member.
};

struct write_order {
    uint32_t *rank_of_string, *string_of_rank; ///< Rank 0 is the empty string.
    struct block *blocks;
    size_t block_count;
    uint32_t *members; ///< Nodes, block by block.
    uint32_t *block_of_node;
};

MUST_USE quern_error *write_order_make(struct write_order *order, const quern_profile *profile,
                                       struct arena *arena);

/// Fills an empty `records` with the sum of a block's nodes, in order. Callees become blocks, files
/// become ranks, and all but `columns` is blanked.
MUST_USE quern_error *write_order_records(const struct write_order *order,
                                          const struct graph *graph, size_t block, unsigned columns,
                                          struct node_records *records);
