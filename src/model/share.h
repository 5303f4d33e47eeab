// Profiles that borrow from another. A selection starts as one, so it costs almost nothing and
// keeps every id. Whatever is about to change gets copied first, which leaves the other whole.
//
// Three parts are borrowed apart: the tables (strings, functions, mappings, label sets and chains),
// the graph and the stacks. The builder copies the tables by itself. Code that changes the graph or
// the stacks in place calls profile_own_costs() first, and code that replaces them need not.
#pragma once

#include "model/profile.h"

/// Fills an empty profile. `whole` must stay as it is while `part` lives. Warnings stay behind.
MUST_USE quern_error *profile_share(quern_profile *part, const quern_profile *whole);

/// Likewise, but without the timeline, which each change to the stacks would have to go through.
MUST_USE quern_error *profile_share_timeless(quern_profile *part, const quern_profile *whole);

/// Likewise, and without the rows that only the timeline had costs for. That is what a reader
/// gives which is asked for no timeline.
MUST_USE quern_error *profile_share_sum(quern_profile *part, const quern_profile *whole);

/// Like profile_share(), but `into` shares nothing with `from` afterwards.
MUST_USE quern_error *profile_copy(quern_profile *into, const quern_profile *from);

/// Each does nothing unless that part is borrowed. After an error the profile may only be cleared.
MUST_USE quern_error *profile_own_tables(quern_profile *profile);
MUST_USE quern_error *profile_own_costs(quern_profile *profile);

/// Each lets go of a borrowed part, and leaves it empty.
void profile_forget_tables(quern_profile *profile);
void profile_forget_graph(quern_profile *profile);

/// Whether it is borrowed or not.
void profile_drop_timeline(quern_profile *profile);
