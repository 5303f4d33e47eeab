// The files of a recording. Each is created anew, so none that was there is lost.
#pragma once

#include "cli/record/results.h"

struct shelf {
    const char
        *stem; ///< Such as "out/shop": the files are out/shop.1.data, or in out/shop.1.runs/.
    const char *extension;
    const char *sole_path; ///< Given for a single run, or NULL.
    bool has_runs;
    const char *folder; ///< Of the runs, once it is made.
    struct recordings recordings;
    struct arena arena;
};

/// Creates an empty file for the next run of a side, and adds it to the recordings.
MUST_USE quern_error *shelf_add(struct shelf *shelf, enum side_id side);
/// Removes the last file of a side.
void shelf_drop(struct shelf *shelf, enum side_id side);
/// Sets the operands of the recordings. For runs it writes a list of each side's files.
MUST_USE quern_error *shelf_finish(struct shelf *shelf);
void shelf_free(struct shelf *shelf);
