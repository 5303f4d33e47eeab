// Names shortened to fit, the same way in every output.
#pragma once

#include "base/arena.h"

struct name_label {
    struct span name;
    size_t room;           ///< In columns, at least 1.
    bool omits_parameters; ///< Even where they fit, unless they tell it from another name.
    struct span place;     ///< Its file or object, for name_labels_drop_places().

    struct span text;  ///< The result: the name itself, or a text in the arena.
    size_t base_start; ///< Where the base is in `text`, if that was shortened.
};

/// Fills in the labels of one view. The base name is the last thing to go, and different names get
/// different labels, unless that would leave too little of the base to read.
MUST_USE quern_error *name_labels_fit(struct name_label *labels, size_t count, struct arena *arena);

/// Empties each label's place, unless another label has the same name and another place.
MUST_USE quern_error *name_labels_drop_places(struct name_label *labels, size_t count);
