// Lines and inlined functions, from DWARF.
#pragma once

#include "symbols/binary.h"
#include "symbols/code_facts.h"

/// Fills in `sites[i]` for each of some rising addresses, as far as the binary or its debug file
/// tells. What is damaged is left out.
MUST_USE quern_error *debug_info_read(const struct binary *binary, const struct code_wishes *wishes,
                                      const uint64_t *addresses, struct code_site *sites,
                                      size_t count, struct code_facts *facts);
