#include "formats/perf_data/machine.h"

#include <sys/mman.h>

#include "formats/perf_data/fields.h"

enum { MAPPING_HAS_BUILD_ID = 1 << 14, BUILD_ID_SIZE = 20 };

/// Processes and threads draw their ids from one range.
static quern_error *find_task(struct machine *machine, uint32_t id, uint32_t *task)
{
    TRY(set_intern(&machine->task_ids, &id, task));
    TRY(array_resize(&machine->thread_names, machine->task_ids.count));
    return array_resize(&machine->processes, machine->task_ids.count);
}

const struct region *machine_snapshot(struct machine *machine, uint32_t process)
{
    uint32_t task = set_find(&machine->task_ids, &process);
    return task == NO_INDEX ? NULL : space_snapshot(&machine->processes.items[task].space);
}

uint32_t machine_thread_name(const struct machine *machine, uint32_t thread)
{
    uint32_t task = set_find(&machine->task_ids, &thread);
    return task == NO_INDEX ? 0 : machine->thread_names.items[task];
}

static quern_error *find_object(struct machine *machine, enum object_kind kind, struct span path,
                                struct span build_id, struct object **object)
{
    struct pool *strings = &machine->recording->strings;
    struct object_key key = {.kind = kind};
    uint32_t number;
    TRY(pool_intern(strings, path, &key.path));
    TRY(pool_intern(strings, build_id, &key.build_id));
    TRY(set_intern(&machine->object_keys, &key, &number));
    if (number == machine->objects.count) {
        TRY(arena_new(&machine->regions.memory, object, 1));
        **object = (struct object){number, kind, pool_get(strings, key.path).data,
                                   pool_get(strings, key.build_id).data};
        TRY(array_push(&machine->objects, *object));
    }
    *object = machine->objects.items[number];
    return NULL;
}

quern_error *machine_use_build_ids(struct machine *machine)
{
    const struct recording *recording = machine->recording;
    for (; machine->build_ids_used < recording->build_ids.count; machine->build_ids_used++) {
        struct noted_build_id noted = recording->build_ids.items[machine->build_ids_used];
        struct span path = pool_get(&recording->strings, noted.path);
        struct object *object;
        TRY(find_object(machine, span_equals(path, KERNEL_PATH) ? OBJECT_KERNEL : OBJECT_BY_OFFSET,
                        path, SPAN(""), &object));
        object->build_id = pool_get(&recording->strings, noted.build_id).data;
    }
    return NULL;
}

struct mapping_record {
    uint32_t process;
    uint64_t start, size, offset;
    bool is_executable;
    struct build_id build_id;
    struct span path;
};

static quern_error *add_mapping(struct machine *machine, struct address_space *space,
                                enum object_kind kind, const struct mapping_record *given)
{
    struct mapped_object *mapping;
    TRY(arena_new(&machine->regions.memory, &mapping, 1));
    TRY(find_object(machine, kind, given->path, span_of(given->build_id.text), &mapping->object));
    struct segment segment = {mapping->object,
                              kind == OBJECT_BY_OFFSET ? given->offset : given->start,
                              MIN(given->size, UINT64_MAX - given->start)};
    mapping->bias = given->start - segment.offset;
    TRY(set_intern(&machine->segments, &segment, &mapping->segment));
    if (mapping->segment == machine->segment_starts.count)
        TRY(array_push(&machine->segment_starts, given->start));
    uint64_t *lowest = &machine->segment_starts.items[mapping->segment];
    *lowest = MIN(*lowest, given->start);
    if (kind == OBJECT_KERNEL && span_equals(given->path, KERNEL_PATH))
        machine->kernel_object = mapping->object;
    return space_map(space, &machine->regions, given->start, given->start + segment.size, mapping);
}

static quern_error *map_kernel(struct machine *machine, struct mapping_record *given)
{
    struct span anchor = given->path;
    if (span_take(&anchor, KERNEL_PATH)) {
        TRY(arena_copy(&machine->regions.memory, anchor, &anchor));
        machine->kernel = (struct kernel){.anchor = anchor.size ? anchor.data : NULL,
                                          .anchor_address = given->offset};
        given->path = KERNEL_PATH;
        // perf leaves the size 0 where it may not see the kernel's addresses.
        given->size = given->size ? given->size : UINT64_MAX;
    }
    return add_mapping(machine, &machine->kernel_space, OBJECT_KERNEL, given);
}

static bool is_anonymous(struct span path)
{
    static const char *const starts[] = {
        "//anon", "/dev/zero", "/anon_hugepage", "[anon:", "[stack", "[heap]", "/SYSV", "/memfd:"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(path, span_of(starts[i])))
            return true;
    return false;
}

static quern_error *map_in_process(struct machine *machine, struct mapping_record *given)
{
    uint32_t task;
    TRY(find_task(machine, given->process, &task));
    struct process *process = &machine->processes.items[task];
    struct span name = span_base_name(given->path);
    if (span_starts_with(name, SPAN("jitted-")))
        machine->has_injected_code = process->has_injected_code = true;
    if (span_starts_with(name, SPAN("jit-")) && span_ends_with(name, SPAN(".dump"))) {
        TRY(arena_copy(&machine->regions.memory, given->path, &name));
        machine->jit_dump = name.data;
    }
    bool is_file = span_starts_with(given->path, SPAN("/")) || span_is(given->path, "[vdso]");
    enum object_kind kind = is_file ? OBJECT_BY_OFFSET : OBJECT_NAMELESS;
    if (is_anonymous(given->path)) {
        // It would hide the functions that `perf inject --jit` has mapped one by one.
        if (process->has_injected_code)
            return NULL;
        kind = given->is_executable ? OBJECT_JIT_MAP : OBJECT_NAMELESS;
        if (given->is_executable)
            TRY(arena_format(&machine->regions.memory, &given->path, "/tmp/perf-%u.map",
                             given->process));
    }
    return add_mapping(machine, &process->space, kind, given);
}

static quern_error *apply_mapping(struct machine *machine, struct record record)
{
    struct fields fields = {record_body(record)};
    uint16_t misc = record_misc(record);
    struct mapping_record given = {.process = (uint32_t)take_u64(&fields),
                                   .is_executable = !(misc & PERF_RECORD_MISC_MMAP_DATA)};
    given.start = take_u64(&fields);
    given.size = take_u64(&fields);
    given.offset = take_u64(&fields);
    if (record_type(record) == PERF_RECORD_MMAP2) {
        struct span id = take_items(&fields, 4 + BUILD_ID_SIZE, 1);
        if (misc & MAPPING_HAS_BUILD_ID && id.size)
            given.build_id = build_id_of(span_first(span_from(id, 4), (uint8_t)id.data[0]));
        given.is_executable = take_u64(&fields) & PROT_EXEC;
    }
    given.path = before_nul(fields.rest);
    unsigned side = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (side == PERF_RECORD_MISC_GUEST_KERNEL || side == PERF_RECORD_MISC_GUEST_USER)
        return NULL;
    return side == PERF_RECORD_MISC_KERNEL ? map_kernel(machine, &given)
                                           : map_in_process(machine, &given);
}

/// The kernel tells of code that it makes, such as a BPF program, one function at a time.
static quern_error *apply_kernel_symbol(struct machine *machine, struct fields fields)
{
    struct mapping_record given = {.start = take_u64(&fields)};
    given.size = take_u32(&fields);
    bool is_removed = take_u32(&fields) >> 16 & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
    given.path = before_nul(fields.rest);
    return is_removed ? NULL
                      : add_mapping(machine, &machine->kernel_space, OBJECT_FUNCTION, &given);
}

static quern_error *apply_name(struct machine *machine, struct fields fields, bool is_exec)
{
    uint32_t process, thread;
    TRY(find_task(machine, take_u32(&fields), &process));
    TRY(find_task(machine, take_u32(&fields), &thread));
    if (is_exec)
        machine->processes.items[process] = (struct process){0};
    return pool_intern(&machine->recording->strings, before_nul(fields.rest),
                       &machine->thread_names.items[thread]);
}

static quern_error *apply_fork(struct machine *machine, struct fields fields, bool was_running)
{
    uint32_t process, parent, thread, parent_thread;
    TRY(find_task(machine, take_u32(&fields), &process));
    TRY(find_task(machine, take_u32(&fields), &parent));
    TRY(find_task(machine, take_u32(&fields), &thread));
    TRY(find_task(machine, take_u32(&fields), &parent_thread));
    machine->thread_names.items[thread] = machine->thread_names.items[parent_thread];
    if (process == parent || process != thread)
        return NULL;
    struct process *processes = machine->processes.items;
    processes[process] = (struct process){0};
    if (!was_running)
        processes[process].space.root = space_snapshot(&processes[parent].space);
    return NULL;
}

static void add_lost(uint64_t *sum, uint64_t count)
{
    *sum += MIN(count, INT64_MAX - *sum);
}

quern_error *machine_apply(struct machine *machine, struct record record)
{
    struct fields fields = {record_body(record)};
    switch (record_type(record)) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        return apply_mapping(machine, record);
    case PERF_RECORD_KSYMBOL:
        return apply_kernel_symbol(machine, fields);
    case PERF_RECORD_COMM:
        return apply_name(machine, fields, record_misc(record) & PERF_RECORD_MISC_COMM_EXEC);
    case PERF_RECORD_FORK:
        return apply_fork(machine, fields, record_misc(record) & PERF_RECORD_MISC_FORK_EXEC);
    case PERF_RECORD_LOST:
        take_u64(&fields);
        add_lost(&machine->lost_records, take_u64(&fields));
        return NULL;
    case PERF_RECORD_LOST_SAMPLES:
        add_lost(&machine->lost_samples, take_u64(&fields));
        return NULL;
    default:
        return NULL;
    }
}

void machine_free(struct machine *machine)
{
    for (size_t i = 0; i < machine->objects.count; i++)
        if (machine->objects.items[i]->rules)
            frame_rules_close(machine->objects.items[i]->rules);
    arena_free(&machine->regions.memory);
    set_free(&machine->object_keys);
    array_free(&machine->objects);
    set_free(&machine->segments);
    array_free(&machine->segment_starts);
    set_free(&machine->task_ids);
    array_free(&machine->thread_names);
    array_free(&machine->processes);
}
