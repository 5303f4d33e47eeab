// Gives each of several runs the same standard input.
#pragma once

#include "cli/record/process.h"

/// A file is rewound. What a pipe brings is kept as the runs read it, since it may never end.
struct same_input {
    off_t start; ///< Of a file; else below 0.
    int kept;    ///< Of a pipe; else 0.
    struct process feeder;
    int descriptor; ///< For the run at hand. 0 is the standard input itself.
};

MUST_USE quern_error *same_input_open(struct same_input *input);
/// Sets `descriptor` for the next run.
MUST_USE quern_error *same_input_rewind(struct same_input *input);
void same_input_close(struct same_input *input);
