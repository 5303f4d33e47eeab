// The instructions of an object, from objdump.
#pragma once

#include "base/arena.h"

struct instruction {
    uint64_t address;
    struct span text;
};

struct disassembly {
    /// Targets of calls and jumps then have no names. Reading those takes a tenth of a second
    /// per call for a large library.
    bool skips_symbols;
    ARRAY(struct instruction) instructions;
    struct arena text;
};

/// Appends the instructions that start from `first` to `last`. `path` is a found file's.
MUST_USE quern_error *disassemble(struct disassembly *disassembly, const char *path, uint64_t first,
                                  uint64_t last);
void disassembly_free(struct disassembly *disassembly);
