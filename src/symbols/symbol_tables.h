// The tables in which symbols are listed. Each function offers those of one to a search.
#pragma once

#include "symbols/binary.h"
#include "symbols/symbol_search.h"

/// The names stay valid until the binary is closed.
void offer_elf_symbols(struct symbol_search *search, const struct binary *binary);

/// Lines of "START SIZE name", as JIT compilers write them for perf. A missing file has none.
/// The names lie in `text`.
MUST_USE quern_error *offer_jit_symbols(struct symbol_search *search, const char *path,
                                        byte_array *text);

/// The kernel that a profile was recorded on.
struct kernel {
    const char *anchor; ///< A symbol such as "_text", or NULL. Each boot moves the kernel.
    uint64_t anchor_address;
    struct span symbols; ///< From kernel_read_symbols(); empty if that has yet to be called.
};

/// The text of kallsyms, which stays empty unless that kernel's can be found.
MUST_USE quern_error *kernel_read_symbols(byte_array *text, const struct symbol_paths *paths,
                                          const char *build_id);

void offer_kernel_symbols(struct symbol_search *search, const struct kernel *kernel);
