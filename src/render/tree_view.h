// A call tree to show in any form.
#pragma once

#include "analysis/views/call_tree.h"

struct tree_view {
    const struct comparison *comparison;
    uint32_t event;
    struct call_tree_settings settings;
    struct call_tree tree;
    bool is_estimate;
};

/// Calls are those of the function under its caller, which a reversed tree does not show.
static inline bool tree_has_calls(const struct tree_view *view)
{
    const quern_profile *profile = view->comparison->sides[NEW];
    return !view->settings.reverse && !view->comparison->sides[BASE] &&
           profile->origin.counts_calls && profile->shape == SHAPE_STACKS;
}
