// The instructions of some functions of one binary, which is disassembled once for all of them.
#pragma once

#include "render/code.h"
#include "symbols/binary.h"

typedef ARRAY(struct function_code *) function_code_array;

/// Fills in those of `functions` whose addresses fit the binary, and warns of the others.
MUST_USE quern_error *read_object_code(struct code_set *set, const function_code_array *functions,
                                       const struct binary *binary, const struct found_file *object,
                                       struct warnings *warnings);

/// The instruction that may hold `address`, or NULL. `*at` starts at 0, and the addresses rise.
static inline const struct instruction *instruction_at(const struct function_code *function,
                                                       uint64_t address, size_t *at)
{
    const struct instruction *instructions = function->instructions.items;
    size_t count = function->instructions.count;
    while (*at + 1 < count && instructions[*at + 1].address <= address)
        ++*at;
    return count && address - instructions[*at].address < LONGEST_INSTRUCTION ? &instructions[*at]
                                                                              : NULL;
}
