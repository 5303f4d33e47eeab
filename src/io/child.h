// Another program, whose standard output is read as an input. No shell is involved.
#pragma once

#include "io/input.h"

struct child_command {
    const char *const *arguments; ///< From the program's name, which PATH finds, to a NULL.
    struct span standard_input;
    const char *package; ///< What to install if the program is missing.
};

/// If the program fails, the input's fault has all that it said. Close `input` even
/// after an error.
MUST_USE quern_error *input_open_child(struct input *input, const char *name,
                                       const struct child_command *command);
/// What the program wrote to its standard error, to follow a word such as "says": a colon and its
/// lines but those that start with `skipped`, or nothing. A NUL ends `quote`.
MUST_USE quern_error *child_quote_errors(const struct input *input, const char *skipped,
                                         byte_array *quote);
/// Likewise for a file that some program has written to.
MUST_USE quern_error *quote_log(int log, const char *skipped, byte_array *quote);
