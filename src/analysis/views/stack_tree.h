// One event's stacks as plain arrays, from either shape of profile.
#pragma once

#include "base/number.h"
#include "model/comparison.h"

/// Widths add up, whatever is drawn: in a comparison a stack is as wide as its larger side.
struct weights {
    int64_t cost, base, width;
};

struct stack_node {
    uint32_t parent, function; ///< Node 0 is the root, and a parent precedes its children.
    uint8_t type;              ///< An enum frame_type; a guess by the name where it was plain.
};

struct stack_selection {
    size_t event;
    bool drops_negative;
};

/// The columns are by node. One that would hold only zeros, or repeat another, may be empty.
struct stack_tree {
    ARRAY(struct stack_node) nodes;
    cost_array selves[2], totals[2]; ///< By side.
    cost_array total_widths, calls;
    bool is_estimate, has_types;
    size_t dropped; ///< Stacks with a negative cost.
};

/// Functions have the ids of the new side.
MUST_USE quern_error *stack_tree_make(struct stack_tree *tree, const struct comparison *comparison,
                                      const struct stack_selection *selection);
/// Likewise, but without totals.
MUST_USE quern_error *stack_tree_read(struct stack_tree *tree, const struct comparison *comparison,
                                      const struct stack_selection *selection);
/// Its first step for two sides, which leaves plain frames plain.
MUST_USE quern_error *stack_tree_join(struct stack_tree *tree, const struct comparison *comparison,
                                      size_t event);
void stack_tree_free(struct stack_tree *tree);

static inline int64_t cost_or_zero(const cost_array *column, size_t node)
{
    return column->count ? column->items[node] : 0;
}

static inline struct weights stack_self(const struct stack_tree *tree, size_t node)
{
    int64_t cost = tree->selves[NEW].items[node], base = cost_or_zero(&tree->selves[BASE], node);
    return (struct weights){cost, base,
                            (int64_t)MIN(MAX(magnitude(cost), magnitude(base)), INT64_MAX)};
}

static inline struct weights stack_total(const struct stack_tree *tree, size_t node)
{
    int64_t cost = tree->totals[NEW].items[node];
    return tree->total_widths.count
               ? (struct weights){cost, cost_or_zero(&tree->totals[BASE], node),
                                  tree->total_widths.items[node]}
               : (struct weights){cost, 0, cost};
}

MUST_USE static inline quern_error *weights_add(struct weights *sum, struct weights part)
{
    bool overflows = __builtin_add_overflow(sum->cost, part.cost, &sum->cost) ||
                     __builtin_add_overflow(sum->base, part.base, &sum->base) ||
                     __builtin_add_overflow(sum->width, part.width, &sum->width);
    return overflows ? error_overflow() : NULL;
}
