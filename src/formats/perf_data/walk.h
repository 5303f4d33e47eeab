// Turns a sample's call chain, or its copy of the stack, into places in objects. Several threads
// do so at once, each with a walker of its own.
#pragma once

#include <pthread.h>

#include "formats/perf_data/machine.h"

/// Where a frame was. A return address is taken one less, so that it lies in the call.
struct place {
    uint64_t offset;
    uint32_t segment;    ///< NO_INDEX outside all mappings.
    uint32_t is_unwound; ///< Such frames show inlined functions unasked.
};

/// What all walkers share. Places are numbered in no fixed order.
struct shared_places {
    pthread_mutex_t lock;
    pthread_mutex_t rules_lock; ///< For the objects' rules and `memory`. Finding a rule is slow.
    const struct symbol_paths *paths;
    SET(struct place) list;
    ARRAY(const struct frame_rule *) rules; ///< One for each.
    struct arena memory;
};

struct walker {
    struct shared_places *places;
    struct recent_place *recent; ///< Spares the lock.
};

/// A sample, and the mappings of its moment.
struct sample_context {
    struct sampled_stack stack;
    const struct region *user, *kernel;
};

/// Appends at least one place, the leaf first.
MUST_USE quern_error *walk_stack(struct walker *walker, const struct sample_context *sample,
                                 index_array *frames);
void walker_free(struct walker *walker);
/// After the machine, whose objects have their rules here.
void shared_places_free(struct shared_places *places);
