// The source and the disassembly behind a profile, with a warning where they do not fit it.
#pragma once

#include "analysis/views/listing.h"
#include "analysis/views/sites.h"
#include "io/source.h"
#include "render/hints.h"
#include "symbols/instruction.h"

struct code_finder {
    const quern_profile *profile;
    struct sources *sources;
    struct warnings *warnings;
    const struct hints *hints;
};

/// `last_line` is the highest that has a cost.
MUST_USE quern_error *find_source(struct code_finder finder, uint32_t file, uint32_t last_line,
                                  struct source *source);

struct function_code {
    const struct breakdown_row *row; ///< By function.
    struct sites sites;
    ARRAY(struct instruction) instructions; ///< Empty where there is no disassembly to trust.
    const char *object;                     ///< Its resolved path, if there are instructions.
};

struct code_set {
    /// Set by the caller: quern names the targets, which is far faster than objdump doing it.
    bool skips_symbols;
    bool is_sampled, has_jumps;
    ARRAY(struct function_code) functions; ///< The caller fills in each row, hottest first.
    struct arena arena;
};

/// Finds the instructions of all functions in the set, and reads each object once.
MUST_USE quern_error *find_code(struct code_finder finder, struct code_set *set);
/// Takes a listing by instruction of the set's function `index`, from the finder's profile or a
/// part of it. Moves sampled calls to the starts of their instructions, and adds untaken jumps.
MUST_USE quern_error *fit_listing(const struct code_set *set, size_t index,
                                  const struct call_graph *calls, struct listing *listing);
void code_set_free(struct code_set *set);
/// About how many instructions find_code() will give a function.
size_t estimate_instructions(struct sites sites, bool is_inlined);

/// Notes the files that find_source() and find_code() found, but may not show.
MUST_USE quern_error *note_withheld(struct code_finder finder);
/// For the end of a message: each path on a line of its own, and a NUL.
MUST_USE quern_error *list_paths(const struct pool *paths, byte_array *list);
