// What `quern record` shows of its files, by running the other commands.
#pragma once

#include "cli/command.h"

struct recordings {
    text_list paths[2];    ///< By side.
    text_list operands[2]; ///< The same for a command line, which may name them by a list.
    const char *program;   ///< Its path, or NULL.
    bool is_exact;
};

/// Whether -o names the recording itself, since it names no view and no format.
bool output_is_recording(const struct run *run);
/// Refuses what could not be written, before anything is run.
MUST_USE quern_error *check_output(struct run *run);
/// Sets the run's status by the gate.
MUST_USE quern_error *show_results(struct run *run, const struct recordings *recordings);
