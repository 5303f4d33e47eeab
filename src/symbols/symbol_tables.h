// The tables in which symbols are listed. Each function offers those of one to a search.
#pragma once

#include "symbols/binary.h"
#include "symbols/symbol_search.h"

/// The names stay valid until the binary is closed.
void offer_elf_symbols(struct symbol_search *search, const struct binary *binary);

/// Lines of "START SIZE name", as JIT compilers write them for perf. A missing file has none.
MUST_USE quern_error *offer_jit_symbols(struct symbol_search *search, const char *path,
                                        struct arena *arena);

/// The kernel that a profile was recorded on.
struct kernel {
    const char *build_id;
    const char *anchor; ///< A symbol such as "_text", or NULL. Each boot moves the kernel.
    uint64_t anchor_address;
};

MUST_USE quern_error *offer_kernel_symbols(struct symbol_search *search,
                                           const struct symbol_paths *paths,
                                           const struct kernel *kernel, struct arena *arena);
