// The recorded machine at one moment: its threads, their names, and what each process has mapped.
#pragma once

#include "formats/perf_data/address_space.h"
#include "formats/perf_data/records.h"
#include "symbols/frame_rules.h"
#include "symbols/lookup.h"

/// A file, the kernel, or the code that one process compiled.
struct object {
    uint32_t number;
    enum object_kind kind;
    const char *path;
    _Atomic(const char *) build_id; ///< A pipe may tell it late. It is empty until then.
    struct frame_rules *rules;      ///< Made when a stack is first unwound through it.
};

/// The part of an object that some mappings show. The kernel's and a JIT's offsets are addresses.
struct segment {
    const struct object *object;
    uint64_t offset, size;
};

struct mapped_object {
    struct object *object;
    uint32_t segment;
    uint64_t bias; ///< An address, less this, is an offset in the object.
};

struct process {
    struct address_space space;
    bool has_injected_code;
};

struct object_key {
    uint32_t path, build_id, kind;
};

struct machine {
    struct recording *recording; ///< Its strings hold all names and paths.
    struct regions regions;
    SET(struct object_key) object_keys;
    ARRAY(struct object *) objects;
    size_t build_ids_used; ///< Of the recording's.
    SET(struct segment) segments;
    ARRAY(uint64_t) segment_starts; ///< The lowest address that each had.
    SET(uint32_t) task_ids;
    index_array thread_names;        ///< By task; 0 for none.
    ARRAY(struct process) processes; ///< By task.
    struct address_space kernel_space;
    struct object *kernel_object; ///< Or NULL.
    struct kernel kernel;
    uint64_t lost_records, lost_samples;
    const char *jit_dump; ///< The path of one that was mapped.
    bool has_injected_code;
};

/// For any checked record of the kernel's but a sample.
MUST_USE quern_error *machine_apply(struct machine *machine, struct record record);
/// Gives objects the build ids that the recording has learnt since the last call.
MUST_USE quern_error *machine_use_build_ids(struct machine *machine);
/// NULL for a process of which nothing is known.
const struct region *machine_snapshot(struct machine *machine, uint32_t process);
/// In the recording's strings, or 0.
uint32_t machine_thread_name(const struct machine *machine, uint32_t thread);
void machine_free(struct machine *machine);
