// One instruction, and what objdump's text says about it.
#pragma once

#include <stdint.h>

#include "base/span.h"

enum { LONGEST_INSTRUCTION = 16 };

struct instruction {
    uint64_t address;
    struct span text;
    uint64_t target; ///< Of a direct call or jump, or the fixed place that it refers to; or 0.
};

/// For the member `target`. It takes "0x1070" and "1070 <name>" alike.
uint64_t instruction_target(struct span text);

/// Knows those of x86 and AArch64.
bool is_conditional_jump(const struct instruction *instruction);
