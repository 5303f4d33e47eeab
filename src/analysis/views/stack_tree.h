// One event's stacks as plain arrays, from either shape of profile.
#pragma once
#include "model/comparison.h"

/// Widths add up, whatever is drawn: in a comparison a stack is as wide as its larger side.
struct weights {
    int64_t cost, base, width;
};

struct stack_node {
    uint32_t parent, function; ///< Node 0 is the root, and a parent precedes its children.
    uint8_t type;              ///< An enum frame_type; a guess by the name where it was plain.
    int64_t calls;
    struct weights self;
};

struct stack_selection {
    size_t event;

    bool drops_negative;
};

struct stack_tree {
    ARRAY(struct stack_node) nodes;
    bool is_estimate, has_types;
    size_t dropped; ///< Stacks with a negative cost.
};

/// Functions have the ids of the new side.
MUST_USE quern_error *stack_tree_make(struct stack_tree *tree, const struct comparison *comparison,
                                      const struct stack_selection *selection);
/// Its first step for two sides, which leaves plain frames plain and sets no widths.
MUST_USE quern_error *stack_tree_join(struct stack_tree *tree, const struct comparison *comparison,
                                      size_t event);
void stack_tree_free(struct stack_tree *tree);

MUST_USE static inline quern_error *weights_add(struct weights *sum, struct weights part)
{
    bool overflows = __builtin_add_overflow(sum->cost, part.cost, &sum->cost) ||
                     __builtin_add_overflow(sum->base, part.base, &sum->base) ||
                     __builtin_add_overflow(sum->width, part.width, &sum->width);
    return overflows ? error_overflow() : NULL;
}
