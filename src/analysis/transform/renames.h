// The renames that a user asks for.
#pragma once

#include "base/pattern.h"
#include "model/profile.h"

typedef ARRAY(struct substitution) substitution_list;

/// Each list is applied in order. Objects count as files.
struct renames {
    substitution_list functions, files;
    unsigned name_styles; ///< A set of enum name_style, applied after `functions`.
};

MUST_USE quern_error *substitutions_add(substitution_list *list, const char *expression);
/// May run on several profiles at once.
MUST_USE quern_error *renames_apply(const struct renames *renames, quern_profile *profile);
void renames_free(struct renames *renames);
