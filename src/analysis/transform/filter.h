// Keeping some stacks, frames or labels of a profile. Its totals become those of what is left.
// Functions keep their ids, and those that are gone are marked as absent.
#pragma once

#include "base/pattern.h"
#include "model/profile.h"

enum filter_kind {
    FILTER_FOCUS,     ///< Keep stacks with a match.
    FILTER_IGNORE,    ///< Drop them.
    FILTER_HIDE,      ///< Drop the frames that match.
    FILTER_SHOW_FROM, ///< Start each stack at its outermost match.
    FILTER_INCLUDE,   ///< Focus and ignore, by patterns whose only special is a '*' at either end.
    FILTER_EXCLUDE,
    FILTER_FOLD,  ///< Make one frame of a match that calls itself.
    FILTER_LABEL, ///< "KEY=RE"
    FILTER_KINDS,
};

struct filter {
    enum filter_kind kind;
    struct span text; ///< A '*' pattern, or a label's key.
    struct pattern pattern;
};

/// One match is enough for several filters of one kind, but every label must match.
struct filters {
    ARRAY(struct filter) list;
    unsigned kinds; ///< A bit for each kind in the list.
};

/// `text` has to outlast the filters.
MUST_USE quern_error *filters_add(struct filters *filters, enum filter_kind kind, const char *text);
void filters_free(struct filters *filters);

static inline bool filters_need_stacks(const struct filters *filters)
{
    return filters->kinds & ~(1U << FILTER_LABEL);
}

/// The profile holds stacks if the filters need them.
MUST_USE quern_error *filters_apply(const struct filters *filters, quern_profile *profile);

/// `labels` gives for each label set the one that its costs get, or NO_INDEX to drop them.
MUST_USE quern_error *profile_keep_labels(quern_profile *profile, const uint32_t *labels);
