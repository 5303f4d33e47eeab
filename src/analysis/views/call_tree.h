// The tree that a flame graph draws: stacks merged by function, from the root or from the leaves.
#pragma once

#include "analysis/views/stack_tree.h"
#include "base/number.h"

struct call_tree_settings {
    bool reverse;    ///< Leading frames stay first.
    bool left_heavy; ///< Children by width instead of by name.
    percentage min_share;
    size_t max_depth;      ///< 0 for no limit.
    const char *size_hint; ///< Ends the error for a tree with too many boxes. May be NULL.
};

enum tier { TIER_INLINED, TIER_C1, TIER_INTERPRETED, TIER_COUNT };

/// The frames of one function under one parent. Those of the JVM's tiers are one box.
struct box {
    uint32_t depth, function; ///< The root has depth 0, and the function NO_INDEX.
    enum frame_type type;
    uint32_t hidden_children;
    int64_t start; ///< Its left edge, as a width. A box's self comes before its children.
    struct weights total, self;
    int64_t calls, tiers[TIER_COUNT];
};

struct call_tree {
    ARRAY(struct box) boxes; ///< Depth first.
    uint32_t depth;          ///< The greatest.
    size_t hidden_boxes;     ///< Left out right under a box that is shown.
    int64_t hidden_width;    ///< Theirs.
};

/// Leaves out boxes without width. One that is below `min_share` leaves its room empty.
MUST_USE quern_error *call_tree_make(struct call_tree *tree, const quern_profile *profile,
                                     const struct stack_tree *stacks,
                                     const struct call_tree_settings *settings);
void call_tree_free(struct call_tree *tree);
