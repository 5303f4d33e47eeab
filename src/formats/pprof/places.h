// A profile's stacks as pprof has them, where a location is a frame with all that is inlined into
// it. Everything is numbered in an order that does not depend on the order of the inputs.
#pragma once

#include "model/profile.h"

struct places {
    uint32_t *mappings;          ///< In the order to write them in, the main one first.
    uint32_t *mapping_numbers;   ///< By mapping: its place in that order, from 1.
    SET(struct location) frames; ///< Whether they are inlined is left to the chains.
    uint32_t *files;    ///< By function: the first file of its frames, for one that names none.
    struct tree chains; ///< Keyed by frame: each path goes from a frame into those inlined in it.
    index_array locations;   ///< The chains that stacks are made of.
    struct tree tree;        ///< Keyed by the place in `locations`.
    uint32_t *node_of_stack; ///< For the stacks that have rows.
};

MUST_USE quern_error *places_find(struct places *places, const quern_profile *profile,
                                  struct arena *arena);
void places_free(struct places *places);
