// The bytes at some addresses of an ELF object.
#pragma once

#include "base/array.h"

/// Sets `*machine` to objdump's name for the processor. It is NULL if that is not known here, or
/// if the file has no code at `first`.
MUST_USE quern_error *machine_code_read(const char *path, uint64_t first, uint64_t size,
                                        byte_array *bytes, const char **machine);
