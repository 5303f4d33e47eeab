// Turns pool entries into the profile's stacks and labels, each once.
#pragma once

#include "formats/jfr/pools.h"
#include "model/profile.h"

/// Many methods can share one long class name, so names could outgrow their chunk without bound.
enum { JFR_NAME_BYTES_PER_BYTE = 64 };

struct jfr_frame {
    uint32_t method; ///< An entry, or NO_INDEX.
    uint32_t type, line, location;
};

struct jfr_stacks {
    struct jfr_pools *pools;
    quern_profile *profile;
    bool is_async_profiler;
    size_t name_bytes;
    byte_array text;
    ARRAY(struct jfr_frame) frames; ///< Of one stack.
};

/// `trace` and `leaf` are entries of a stack trace and of a class, or NO_INDEX.
MUST_USE quern_error *jfr_build_stack(struct jfr_stacks *stacks, uint32_t trace, uint32_t leaf,
                                      uint32_t *stack);
/// `thread` is an entry, or NO_INDEX.
MUST_USE quern_error *jfr_build_labels(struct jfr_stacks *stacks, uint32_t thread,
                                       uint32_t *labels);
void jfr_stacks_free(struct jfr_stacks *stacks);
