// The source and the disassembly behind a profile, with a warning where they do not fit it.
#pragma once

#include "analysis/views/listing.h"
#include "io/source.h"
#include "render/hints.h"
#include "symbols/disassembly.h"

struct code_finder {
    const quern_profile *profile;
    struct sources *sources;
    struct warnings *warnings;
    const struct hints *hints;
};

/// `last_line` is the highest that has a cost.
MUST_USE quern_error *find_source(struct code_finder finder, uint32_t file, uint32_t last_line,
                                  struct source *source);
/// Takes a listing by instruction, whose sampled calls it moves to the starts of their
/// instructions. Leaves `code` empty where there is no disassembly to trust.
MUST_USE quern_error *find_code(struct code_finder finder, const struct call_graph *calls,
                                struct listing *listing, struct found_file *object,
                                struct disassembly *code);
/// Notes the files that the two above found, but may not show.
MUST_USE quern_error *note_withheld(struct code_finder finder);
/// For the end of a message: each path on a line of its own, and a NUL.
MUST_USE quern_error *list_paths(const struct pool *paths, byte_array *list);
