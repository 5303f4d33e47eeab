// One step up an x86-64 stack, from registers and a copy of the stack's top.
#pragma once

#include "base/array.h"

/// DWARF's numbers. The last is the return address.
enum { REGISTER_BP = 6, REGISTER_SP = 7, REGISTER_IP = 16, REGISTER_COUNT };

struct registers {
    uint64_t values[REGISTER_COUNT];
    uint32_t known; ///< A bit for each.
};

struct stack_dump {
    uint64_t address;
    struct span bytes;
};

/// An operation of a DWARF expression.
struct operation {
    uint8_t code;
    uint64_t first, second; ///< A branch has the index of its target.
};

enum recipe_kind {
    RECIPE_SAVED,      ///< In memory, at `offset` from the frame's address.
    RECIPE_REGISTER,   ///< The register `source`, plus `offset`.
    RECIPE_EXPRESSION, ///< The value that `operations` leave.
};

/// How to get a value that the caller had.
struct recipe {
    uint8_t kind, target, source;
    uint8_t operation_count;
    int32_t offset;
    const struct operation *operations;
};

/// How to leave the frame of the code at one address.
struct frame_rule {
    struct recipe frame_address; ///< The caller's SP.
    uint32_t kept;               ///< A bit for each register that is as the caller left it.
    bool is_signal;              ///< The caller was interrupted, so its address is exact.
    uint8_t count;
    struct recipe recipes[];
};

enum unwind_step {
    UNWIND_CALLER,      ///< The registers are the caller's now.
    UNWIND_END,         ///< There is no caller, or no way to find it.
    UNWIND_BEYOND_DUMP, ///< The caller lies above the copied part of the stack.
};

enum unwind_step unwind_step(const struct frame_rule *rule, const struct stack_dump *stack,
                             struct registers *registers);
