// What a recording says of itself: its events, its machine's kind and its binaries' build ids. A
// file has these around its records, and a pipe among them.
#pragma once

#include <linux/perf_event.h>

#include "base/pool.h"
#include "io/seekable.h"

#define KERNEL_PATH SPAN("[kernel.kallsyms]")

/// What quern needs of a perf_event_attr.
struct attribute {
    uint32_t type;
    uint32_t name; ///< In the recording's `strings`, or 0.
    uint64_t config, period;
    uint64_t sample_type, read_format, branch_type, user_registers;
    bool has_trailers; ///< sample_id_all.
};

struct counter {
    uint32_t attribute;
    uint64_t last_value; ///< That a sample read from it.
};

struct noted_build_id {
    uint32_t path, build_id; ///< In `strings`.
};

struct recording {
    struct pool strings;
    ARRAY(struct attribute) attributes;
    SET(uint64_t) ids;
    ARRAY(struct counter) counters; ///< One for each of `ids`.
    ARRAY(struct noted_build_id) build_ids;
    uint64_t data_offset, data_size;
    bool is_folder, is_other_architecture;
    const char *left_to_perf; ///< What only perf can read, once that has been met.
};

/// Returns an error, by which reading stops.
MUST_USE quern_error *leave_to_perf(struct recording *recording, const char *what);

/// Reads all of a file but its records. After damage, `data_size` covers what may be sound, or is
/// 0 if the records cannot be read.
MUST_USE quern_error *recording_read_header(struct recording *recording,
                                            const struct seekable *file);

/// `size` bytes of a perf_event_attr, and the ids of its counters.
MUST_USE quern_error *recording_add_attribute(struct recording *recording, struct span attribute,
                                              struct span ids);
MUST_USE quern_error *recording_add_feature(struct recording *recording, uint64_t feature,
                                            struct span body);
MUST_USE quern_error *recording_add_build_id(struct recording *recording, uint16_t misc,
                                             struct span body);
MUST_USE quern_error *recording_name_event(struct recording *recording, uint64_t id,
                                           struct span name);

/// The kernel's build id, or NULL. perf lists only the objects that samples lie in.
const char *recording_sampled_kernel(const struct recording *recording);

/// As it was given to perf, or else made of its type and configuration.
MUST_USE quern_error *recording_event_name(const struct recording *recording, uint32_t attribute,
                                           struct arena *arena, struct span *name);
void recording_free(struct recording *recording);
