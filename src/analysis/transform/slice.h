// A part of a profile, such as one thread, for reading beside the whole.
#pragma once

#include "model/profile.h"

/// Its profile has costs of its own, but borrows all text, events and functions, which keep their
/// ids. So it may change its shape, but nothing that it borrows, and the whole must outlast it.
struct slice {
    quern_profile profile;
};

/// `keeps_labels` is by label set, or NULL for all of them.
MUST_USE quern_error *slice_make(struct slice *slice, const quern_profile *whole,
                                 const bool *keeps_labels);
void slice_free(struct slice *slice);
