// Adding one profile to another, and renaming, which adds a profile to an empty one.
#pragma once

#include "model/profile.h"

/// Both have the same shape and detail, unless one is empty, and no derived events.
/// Afterwards `from` may only be cleared, and a graph needs graph_compact().
MUST_USE quern_error *profile_add(quern_profile *into, quern_profile *from);

/// Gives the new form of a name. `*renamed` has to last until the next call.
struct renamer {
    quern_error *(*rename)(void *context, struct span name, struct span *renamed);
    void *context;
};

/// Renames functions, and files and objects; a renamer without a function changes nothing.
/// Functions that become the same are joined, and their inclusive costs count nothing twice.
/// The profile borrows nothing.
MUST_USE quern_error *profile_rename(quern_profile *profile, struct renamer functions,
                                     struct renamer files);
