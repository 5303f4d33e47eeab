// What the symbols of a binary add to its bare instructions.
#pragma once

#include "symbols/disassembly.h"
#include "symbols/symbol_search.h"

/// Adds " <name>" to each call or jump that leads to the start of a function, be it through the
/// PLT or the GOT, and " <name+0x1f>" to one that leads into the middle of another function.
MUST_USE quern_error *name_call_targets(struct disassembly *disassembly,
                                        const struct binary *binary);

/// Sets `(*found)[i]` to the symbol that holds `addresses[i]`, or to NULL. The addresses may come
/// in any order. The result lives as long as both `arena` and the binary.
MUST_USE quern_error *find_code_symbols(const struct binary *binary, const uint64_t *addresses,
                                        size_t count, struct arena *arena,
                                        const struct code_symbol ***found);
