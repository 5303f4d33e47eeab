// Who calls whom, and what each line costs, on both sides of a comparison or in a single profile.
// Functions have the ids of the new side.
#pragma once

#include "analysis/compare/diff.h"
#include "analysis/views/listing.h"

/// A zeroed one is empty. Once it is made, it must not move.
struct compared_calls {
    const struct comparison *comparison;
    struct call_graph graphs[2]; ///< By side.
    quern_profile profiles[2];   ///< Those of the graphs. The first listing makes graphs of them.
    struct buckets nodes[2];     ///< By function, from then on.
    uint32_t *base_of;           ///< By function: its id in the base, or NO_INDEX.
    struct arena arena;
};

MUST_USE quern_error *compared_calls_make(struct compared_calls *calls,
                                          const struct comparison *comparison);
void compared_calls_free(struct compared_calls *calls);

/// Both sides are NULL for a function that the selection has left nothing of.
struct diff_row compared_function(const struct compared_calls *calls, uint32_t function);

/// Appends the functions that a name means on either side.
MUST_USE quern_error *compared_find(const struct compared_calls *calls, const char *name,
                                    size_t event, index_array *functions);

/// A caller or a callee, with the calls that join it to the function.
struct neighbour {
    uint32_t function;
    const struct breakdown_row *row;
    const int64_t *costs[2]; ///< By side; NULL where there is no such call.
    int64_t calls[2];
    bool is_bound[2];
};

typedef ARRAY(struct neighbour) neighbour_list;

/// Replaces the list. The hottest comes first, or in a comparison the one that changed most.
MUST_USE quern_error *compared_neighbours(const struct compared_calls *calls, uint32_t function,
                                          enum direction direction, size_t event,
                                          neighbour_list *neighbours);

/// By line, the entries have the base's costs of the same line number too. By instruction they do
/// not, since two builds share no addresses.
MUST_USE quern_error *compared_listing(struct compared_calls *calls, uint32_t function,
                                       bool by_instruction, struct listing *listing);
