// The instructions of an object, from objdump.
#pragma once

#include "base/arena.h"

enum { LONGEST_INSTRUCTION = 16 };

struct instruction {
    uint64_t address;
    struct span text;
};

struct disassembly {
    /// objdump then names no targets of calls and jumps, which takes it a tenth of a second for a
    /// large library. See call_targets.h.
    bool skips_symbols;
    ARRAY(struct instruction) instructions;
    struct arena text;
};

/// Appends the instructions that start from `first` to `last`. `path` is a found file's.
MUST_USE quern_error *disassemble(struct disassembly *disassembly, const char *path, uint64_t first,
                                  uint64_t last);
void disassembly_free(struct disassembly *disassembly);
