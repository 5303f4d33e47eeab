#include "symbols/unwind.h"

#include <dwarf.h>

#include "base/bytes.h"

enum { MAX_VALUES = 16, MAX_STEPS = 256 };

struct frame {
    const struct stack_dump *stack;
    const struct registers *registers;
    uint64_t address;
    bool left_dump; ///< The last value that was sought lies above the dump.
};

static bool read_word(struct frame *frame, uint64_t address, uint64_t *value)
{
    struct span bytes = frame->stack->bytes;
    uint64_t offset = address - frame->stack->address;
    if (offset >= bytes.size || bytes.size - offset < sizeof *value) {
        frame->left_dump = address >= frame->stack->address;
        return false;
    }
    *value = load_u64(bytes.data + offset);
    return true;
}

static bool read_register(const struct frame *frame, uint64_t number, uint64_t addend,
                          uint64_t *value)
{
    if (number >= REGISTER_COUNT || !(frame->registers->known >> number & 1))
        return false;
    *value = frame->registers->values[number] + addend;
    return true;
}

/// The operations that take no value.
static bool produce(const struct frame *frame, const struct operation *operation, uint64_t *value)
{
    unsigned code = operation->code;
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return read_register(frame, code - DW_OP_breg0, operation->first, value);
    if (code == DW_OP_bregx)
        return read_register(frame, operation->first, operation->second, value);
    bool is_literal = code >= DW_OP_lit0 && code <= DW_OP_lit31;
    *value = is_literal                     ? code - DW_OP_lit0
             : code == DW_OP_call_frame_cfa ? frame->address
                                            : operation->first;
    return is_literal || code == DW_OP_call_frame_cfa ||
           (code >= DW_OP_const1u && code <= DW_OP_consts);
}

static bool combine(unsigned code, uint64_t *left, uint64_t right)
{
    int order = ORDER((int64_t)*left, (int64_t)right);
    // clang-format off
    switch (code) {
    case DW_OP_and:   *left &= right; return true;
    case DW_OP_or:    *left |= right; return true;
    case DW_OP_xor:   *left ^= right; return true;
    case DW_OP_plus:  *left += right; return true;
    case DW_OP_minus: *left -= right; return true;
    case DW_OP_mul:   *left *= right; return true;
    case DW_OP_shl:   *left = right < 64 ? *left << right : 0; return true;
    case DW_OP_shr:   *left = right < 64 ? *left >> right : 0; return true;
    case DW_OP_eq:    *left = order == 0; return true;
    case DW_OP_ne:    *left = order != 0; return true;
    case DW_OP_lt:    *left = order < 0; return true;
    case DW_OP_le:    *left = order <= 0; return true;
    case DW_OP_gt:    *left = order > 0; return true;
    case DW_OP_ge:    *left = order >= 0; return true;
    case DW_OP_drop:  return true;
    default:          return false;
    }
    // clang-format on
}

struct values {
    uint64_t items[MAX_VALUES];
    size_t count;
};

/// Fails at an operation that compilers and assembly do not use for frames.
static bool operate(struct frame *frame, const struct operation *operation, struct values *values,
                    size_t *next)
{
    uint64_t *above = values->items + values->count;
    if (values->count == MAX_VALUES)
        return false;
    if (produce(frame, operation, above))
        return ++values->count;
    if (operation->code == DW_OP_skip)
        *next = operation->first;
    if (operation->code == DW_OP_skip || operation->code == DW_OP_nop)
        return true;
    if (!values->count)
        return false;
    switch (operation->code) {
    case DW_OP_deref:
        return read_word(frame, above[-1], &above[-1]);
    case DW_OP_plus_uconst:
        above[-1] += operation->first;
        return true;
    case DW_OP_dup:
        *above = above[-1];
        return ++values->count;
    case DW_OP_bra:
        *next = values->items[--values->count] ? operation->first : *next;
        return true;
    default:
        return --values->count ? combine(operation->code, &above[-2], above[-1])
                               : operation->code == DW_OP_drop;
    }
}

static bool evaluate(struct frame *frame, const struct recipe *recipe, uint64_t *value)
{
    struct values values = {0};
    for (size_t next = 0, steps = 0; next < recipe->operation_count; steps++) {
        const struct operation *operation = &recipe->operations[next++];
        if (steps == MAX_STEPS || !operate(frame, operation, &values, &next))
            return false;
    }
    if (values.count)
        *value = values.items[values.count - 1];
    return values.count > 0;
}

static inline bool follow(struct frame *frame, const struct recipe *recipe, uint64_t *value)
{
    uint64_t offset = (uint64_t)(int64_t)recipe->offset;
    frame->left_dump = false;
    return recipe->kind == RECIPE_SAVED      ? read_word(frame, frame->address + offset, value)
           : recipe->kind == RECIPE_REGISTER ? read_register(frame, recipe->source, offset, value)
                                             : evaluate(frame, recipe, value);
}

enum unwind_step unwind_step(const struct frame_rule *rule, const struct stack_dump *stack,
                             struct registers *registers)
{
    struct frame frame = {stack, registers};
    uint64_t values[REGISTER_COUNT] = {0}, old_top = registers->values[REGISTER_SP];
    uint32_t found = 0, kept = rule->kept;
    if (!follow(&frame, &rule->frame_address, &frame.address))
        return frame.left_dump ? UNWIND_BEYOND_DUMP : UNWIND_END;
    for (size_t i = 0; i < rule->count; i++) {
        const struct recipe *recipe = &rule->recipes[i];
        if (follow(&frame, recipe, &values[i]))
            found |= 1U << recipe->target;
        else if (recipe->target == REGISTER_IP)
            return frame.left_dump ? UNWIND_BEYOND_DUMP : UNWIND_END;
        // An epilogue has popped what lies below SP, and compilers leave its rule as it was.
        else if (recipe->kind == RECIPE_SAVED && !frame.left_dump)
            kept |= 1U << recipe->target;
    }
    registers->values[REGISTER_SP] = frame.address;
    for (size_t i = 0; i < rule->count; i++)
        if (found >> rule->recipes[i].target & 1)
            registers->values[rule->recipes[i].target] = values[i];
    registers->known = (registers->known & kept) | found | 1U << REGISTER_SP;
    bool has_caller = found >> REGISTER_IP & 1 && registers->values[REGISTER_IP];
    return has_caller && registers->values[REGISTER_SP] > old_top ? UNWIND_CALLER : UNWIND_END;
}
