// What the symbols of a binary add to its bare instructions.
#pragma once

#include "symbols/binary.h"
#include "symbols/disassembly.h"

/// Adds " <name>" to each call or jump that leads to the start of a function.
MUST_USE quern_error *name_call_targets(struct disassembly *disassembly,
                                        const struct binary *binary);

/// Sets `*start` to that of the function that holds `address`. Without one it stays as it is.
MUST_USE quern_error *find_function_start(const struct binary *binary, uint64_t address,
                                          uint64_t *start);
