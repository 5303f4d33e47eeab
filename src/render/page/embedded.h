// The source lines and the disassembly that a report page carries.
#pragma once

#include "io/json_writer.h"
#include "render/code.h"

/// Of the file with that place in `names`. Ranges may overlap.
struct line_range {
    uint32_t file, first, last;
};

struct embedded {
    struct code_finder finder;
    SET(uint32_t) names;
    ARRAY(struct source) files;
    ARRAY(struct line_range) ranges;
    struct pool source_paths, object_paths; ///< Resolved, of what the page holds.
};

/// Takes the lines that have a cost, and those around them. The rest of a file stays private.
MUST_USE quern_error *embed_lines(struct embedded *embedded, const struct listing *listing);
/// Writes the part Code, and notes which files went into it and which were withheld. `page_id` has
/// the page's number for each function of the profile.
MUST_USE quern_error *embedded_write(struct embedded *embedded, const struct code_set *code,
                                     const uint32_t *page_id, struct json_writer *json);
void embedded_free(struct embedded *embedded);
