// Where calls lead that go through the stubs of the PLT or the words of the GOT.
#pragma once

#include "symbols/binary.h"

struct linkage {
    bool is_stub;
    struct span name; ///< Of the symbol that the loader looks up, or empty.
    /// Without a name: the function in this object, or the one that chooses it for the processor.
    /// 0 if that is not known either.
    uint64_t function;
};

/// Fills in `links[i]`, which starts zeroed, if `addresses[i]` is that of a stub or of a word in
/// the GOT. It knows the stubs of x86-64. The names stay valid until the binary is closed.
MUST_USE quern_error *follow_linkage(const struct binary *binary, const uint64_t *addresses,
                                     size_t count, struct linkage *links);
