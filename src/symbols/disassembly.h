// The instructions in some ranges of an object's addresses, from objdump.
#pragma once

#include "symbols/binary.h"
#include "symbols/instruction.h"

/// The instructions that start from `first` to `last`.
struct code_range {
    uint64_t first, last;
    bool is_read;
    size_t start, count; ///< Among the disassembly's instructions.
};

struct disassembly {
    ARRAY(struct code_range) ranges; ///< They may overlap.
    ARRAY(struct instruction) instructions;
    struct arena *text;
};

/// Reads all ranges that machine_code_at() knows in one run of objdump, which gets only their
/// bytes. It then names no targets, which takes it a tenth of a second for a large library. See
/// call_targets.h. `path` is for messages.
MUST_USE quern_error *disassemble_together(struct disassembly *disassembly,
                                           const struct binary *binary, const char *path);
/// Reads one range of any object that objdump knows. `path` is a found file's.
MUST_USE quern_error *disassemble_alone(struct disassembly *disassembly, struct code_range *range,
                                        const char *path);
void disassembly_free(struct disassembly *disassembly);
