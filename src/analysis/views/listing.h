// One function's costs, calls and jumps, by source line or by instruction.
#pragma once

#include "analysis/views/call_graph.h"

enum entry_kind { ENTRY_SELF, ENTRY_CALL, ENTRY_JUMP };

struct listing_entry {
    struct position site; ///< By line, its address is 0.
    enum entry_kind kind;
    uint32_t function; ///< That is called, or jumped into.
    /// Self costs, or a call's inclusive ones, in which recursion counts nothing twice.
    int64_t *costs;
    int64_t calls;
    bool is_bound;   ///< The costs are not exact.
    bool is_inlined; ///< Its file is known to be another than the function's own.
    struct jump jump;
    // Only in a comparison.
    int64_t *base_costs; ///< NULL where the base has no such entry.
    int64_t base_calls;
    bool is_base_bound;
};

/// By line, the function's own file comes first and then each inlined one. By instruction, the
/// order is that of the addresses.
struct listing {
    uint32_t function;
    ARRAY(struct listing_entry) entries;
    struct arena arena;
};

/// The profile of `calls` must be a graph by now. `nodes` holds its nodes by function.
MUST_USE quern_error *listing_make(struct listing *listing, const struct call_graph *calls,
                                   const struct buckets *nodes, uint32_t function,
                                   bool by_instruction);
/// Adds up the entries that have become equal, since their addresses were changed or a base's
/// were added.
MUST_USE quern_error *listing_add_up(struct listing *listing, const struct call_graph *calls);
void listing_free(struct listing *listing);

MUST_USE quern_error *nodes_by_function(const quern_profile *profile, struct arena *arena,
                                        struct buckets *nodes);
