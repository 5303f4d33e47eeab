#include "formats/perf_data/walk.h"

#include <stdlib.h>

/// Each step up takes a word of the dump, unless damaged rules need none.
enum { RECENT_BITS = 15, MAX_UNWOUND = 1 << 13 };

struct recent_place {
    const struct region *space;
    uint64_t address;
    const struct frame_rule *rule;
    uint32_t place; ///< Plus one.
    bool is_unwound;
};

static quern_error *find_rule(struct shared_places *places, struct object *object, uint64_t offset,
                              const struct frame_rule **rule)
{
    if (!object->rules) {
        TRY(arena_new(&places->memory, &object->rules, 1));
        TRY(frame_rules_open(object->rules, places->paths, object->path, object->build_id));
    }
    return frame_rules_find(object->rules, offset, rule);
}

static bool find_place(struct shared_places *places, struct place place,
                       struct recent_place *recent)
{
    pthread_mutex_lock(&places->lock);
    uint32_t id = set_find(&places->list, &place);
    if (id != NO_INDEX)
        recent->rule = places->rules.items[id];
    pthread_mutex_unlock(&places->lock);
    recent->place = id + 1;
    return id != NO_INDEX;
}

/// Another thread may have added it meanwhile.
static quern_error *add_place(struct shared_places *places, struct place place,
                              struct recent_place *recent)
{
    uint32_t id;
    TRY(array_reserve(&places->rules, places->list.count + 1));
    TRY(set_intern(&places->list, &place, &id));
    places->rules.count = places->list.count;
    places->rules.items[id] = recent->rule;
    recent->place = id + 1;
    return NULL;
}

static quern_error *learn_place(struct shared_places *places, struct recent_place *recent)
{
    const struct region *region = region_at(recent->space, recent->address);
    const struct mapped_object *mapping = region ? region->mapping : NULL;
    struct place place = {.segment = NO_INDEX};
    quern_error *error = NULL;
    if (mapping)
        place =
            (struct place){recent->address - mapping->bias, mapping->segment, recent->is_unwound};
    if (find_place(places, place, recent))
        return NULL;
    if (mapping && place.is_unwound && mapping->object->kind == OBJECT_BY_OFFSET) {
        pthread_mutex_lock(&places->rules_lock);
        error = find_rule(places, mapping->object, place.offset, &recent->rule);
        pthread_mutex_unlock(&places->rules_lock);
    }
    TRY(error);
    pthread_mutex_lock(&places->lock);
    error = add_place(places, place, recent);
    pthread_mutex_unlock(&places->lock);
    return error;
}

/// `rule` is NULL for a frame that is not unwound.
static inline quern_error *add_frame(struct walker *walker, const struct region *space,
                                     uint64_t address, index_array *frames,
                                     const struct frame_rule **rule)
{
    uint64_t hash = (address ^ (uintptr_t)space << 8) * 0x9e3779b97f4a7c15;
    struct recent_place *recent = &walker->recent[hash >> (64 - RECENT_BITS)];
    if (recent->address != address || recent->space != space || !recent->place ||
        recent->is_unwound != (rule != NULL)) {
        *recent = (struct recent_place){space, address, .is_unwound = rule != NULL};
        TRY(learn_place(walker->places, recent));
    }
    if (rule)
        *rule = recent->rule;
    return array_push(frames, recent->place - 1);
}

static struct registers read_registers(const struct sampled_stack *stack)
{
    // DWARF's number for each of perf's. Flags and segment registers follow IP.
    static const int8_t numbers[] = {0,  3,  2,  1,  4, 5, 6,  7,  16, -1, -1, -1,
                                     -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15};
    struct registers registers = {0};
    const char *value = stack->registers;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!(stack->register_mask >> i & 1))
            continue;
        if (numbers[i] >= 0) {
            registers.values[numbers[i]] = load_u64(value);
            registers.known |= 1U << numbers[i];
        }
        value += sizeof(uint64_t);
    }
    return registers;
}

static quern_error *unwind(struct walker *walker, const struct sample_context *sample,
                           index_array *frames)
{
    struct registers registers = read_registers(&sample->stack);
    struct stack_dump dump = {registers.values[REGISTER_SP], sample->stack.dump};
    enum unwind_step step = registers.known >> REGISTER_IP & 1 ? UNWIND_CALLER : UNWIND_END;
    bool is_exact = true;
    for (size_t depth = 0; step == UNWIND_CALLER && depth < MAX_UNWOUND; depth++) {
        const struct frame_rule *rule;
        TRY(add_frame(walker, sample->user, registers.values[REGISTER_IP] - !is_exact, frames,
                      &rule));
        // A signal handler returns to the very start of this code, which never called it.
        if (rule && rule->is_signal && !is_exact) {
            frames->count--;
            TRY(add_frame(walker, sample->user, registers.values[REGISTER_IP], frames, &rule));
        }
        step = rule ? unwind_step(rule, &dump, &registers) : UNWIND_END;
        is_exact = rule && rule->is_signal;
    }
    return step == UNWIND_BEYOND_DUMP ? add_frame(walker, NULL, 0, frames, NULL) : NULL;
}

static const struct region *space_of(const struct sample_context *sample, unsigned side)
{
    return side == PERF_RECORD_MISC_USER     ? sample->user
           : side == PERF_RECORD_MISC_KERNEL ? sample->kernel
                                             : NULL;
}

static quern_error *follow_chain(struct walker *walker, const struct sample_context *sample,
                                 index_array *frames)
{
    struct span chain = sample->stack.chain;
    unsigned side = sample->stack.side;
    bool is_exact = true;
    for (size_t at = 0; at < chain.size; at += sizeof(uint64_t)) {
        uint64_t address = load_u64(chain.data + at);
        if (address >= (uint64_t)PERF_CONTEXT_MAX) {
            side = address == (uint64_t)PERF_CONTEXT_USER     ? PERF_RECORD_MISC_USER
                   : address == (uint64_t)PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
                                                              : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
            is_exact = true;
        } else if (side != PERF_RECORD_MISC_USER || !sample->stack.registers) {
            TRY(add_frame(walker, space_of(sample, side), address - !is_exact, frames, NULL));
            is_exact = false;
        }
    }
    return NULL;
}

quern_error *walk_stack(struct walker *walker, const struct sample_context *sample,
                        index_array *frames)
{
    const struct sampled_stack *stack = &sample->stack;
    size_t before = frames->count;
    if (!walker->recent && !(walker->recent = calloc(1 << RECENT_BITS, sizeof *walker->recent)))
        return error_no_memory();
    TRY(follow_chain(walker, sample, frames));
    if (stack->registers && (frames->count > before || stack->side == PERF_RECORD_MISC_USER))
        TRY(unwind(walker, sample, frames));
    return frames->count > before
               ? NULL
               : add_frame(walker, space_of(sample, stack->side), stack->ip, frames, NULL);
}

void walker_free(struct walker *walker)
{
    free(walker->recent);
}

void shared_places_free(struct shared_places *places)
{
    set_free(&places->list);
    array_free(&places->rules);
    arena_free(&places->memory);
}
