// The source lines and the disassembly that a report page carries.
#pragma once

#include "io/json_writer.h"
#include "render/code.h"

struct embedded_file {
    struct source source;
    bool *has_line; ///< From line 1.
};

struct embedded_code {
    uint32_t page_id;
    struct disassembly code;
};

struct embedded {
    struct code_finder finder;
    SET(uint32_t) names;
    ARRAY(struct embedded_file) files;
    ARRAY(struct embedded_code) codes;
    struct arena arena;
};

/// Takes the lines that have a cost, and those around them. The rest of a file stays private.
MUST_USE quern_error *embed_lines(struct embedded *embedded, const struct listing *listing);
MUST_USE quern_error *embed_instructions(struct embedded *embedded, const struct listing *listing,
                                         uint32_t page_id);
/// Writes the part Code, and notes which files went into it.
MUST_USE quern_error *embedded_write(struct embedded *embedded, struct json_writer *json);
void embedded_free(struct embedded *embedded);
