// The inclusive cost of each distinct name on some stacks.
#pragma once

#include "analysis/views/stack_tree.h"

struct name_cost {
    uint32_t name; ///< A string of the new side.
    int64_t sides[2];
    bool is_exact; ///< Else it rests on estimated stacks.
};

struct name_costs {
    ARRAY(struct name_cost) list;
    index_array place_of; ///< By function of the new side, if it is on a stack.
};

/// Where the stacks are an estimate, a name of one function has its exact cost, if that is known.
MUST_USE quern_error *name_costs_make(struct name_costs *costs, const struct comparison *comparison,
                                      size_t event, const struct stack_tree *stacks);
void name_costs_free(struct name_costs *costs);
