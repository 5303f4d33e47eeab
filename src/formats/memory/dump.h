// What gperftools and jemalloc write: stacks of bare addresses, and then the process's memory map.
#pragma once

#include "formats/memory/traces.h"
#include "io/lines.h"

/// A count and its bytes, live and then ever allocated.
enum { DUMP_LIVE_COUNT, DUMP_LIVE_BYTES, DUMP_ALLOC_COUNT, DUMP_ALLOC_BYTES, DUMP_COSTS };

struct mapped_file {
    uint64_t start, end, offset;
    uint32_t path; ///< In the profile's strings.
};

/// Start it with dump_start().
struct address_dump {
    struct traces traces; ///< Its sites are the addresses.
    struct lines lines;
    SET(uint64_t) addresses;
    ARRAY(uint64_t) stack;      ///< Of the record that is being read, the innermost first.
    DENSE_SET(uint32_t) costly; ///< Traces,
    cost_array costs;           ///< and DUMP_COSTS for each.
    uint64_t rate;              ///< The mean bytes between two samples, or 0.
    ARRAY(struct mapped_file) map;
};

static inline struct address_dump dump_start(const struct reading *reading)
{
    return (struct address_dump){{reading}, {reading->input}};
}

/// "COUNT: BYTES [COUNT: BYTES]", with any padding.
bool take_dump_pairs(struct span *rest, uint64_t numbers[DUMP_COSTS]);
/// Sets the stack to "0xADDRESS...", which are return addresses.
MUST_USE quern_error *dump_read_stack(struct address_dump *dump, struct span text);
/// Gives the stack these costs.
MUST_USE quern_error *dump_add(struct address_dump *dump, const int64_t costs[DUMP_COSTS]);
/// Likewise, scaled up by the chance that its blocks were sampled.
MUST_USE quern_error *dump_add_pairs(struct address_dump *dump, const uint64_t numbers[DUMP_COSTS]);

/// Calls `read_line` for each line up to the map's heading, and then reads the map.
MUST_USE quern_error *dump_read_records(struct address_dump *dump,
                                        quern_error *(*read_line)(void *context, struct span line),
                                        void *context);
/// The rest of the input.
MUST_USE quern_error *dump_read_map(struct address_dump *dump);
/// Gives every address its frames.
MUST_USE quern_error *dump_look_up(struct address_dump *dump);
/// Builds the profile of a heap. `error` is what reading gave, and may be NULL.
MUST_USE quern_error *dump_finish_heap(struct address_dump *dump, quern_error *error,
                                       bool has_allocations);
void dump_free(struct address_dump *dump);
