#include "io/disassembly.h"

#include <inttypes.h>

#include "base/number.h"
#include "io/child.h"

enum { LONGEST_INSTRUCTION = 16 };

quern_error *disassemble(struct disassembly *disassembly, const char *path, uint64_t first,
                         uint64_t last)
{
    struct span start, stop;
    TRY(arena_format(&disassembly->text, &start, "--start-address=0x%" PRIx64, first));
    TRY(arena_format(&disassembly->text, &stop, "--stop-address=0x%" PRIx64,
                     last + LONGEST_INSTRUCTION));
    const char *const arguments[] = {"objdump",
                                     "--disassemble",
                                     "--disassemble-zeroes",
                                     "--demangle",
                                     "--no-show-raw-insn",
                                     start.data,
                                     stop.data,
                                     "--",
                                     path,
                                     NULL};
    SCOPED(input_close) struct input input = {0};
    TRY(input_open_child(&input, path, &(struct child_command){arguments, .package = "binutils"}));
    struct span line;
    for (size_t offset = 0; input_peek_line(&input, &offset, &line);) {
        struct instruction instruction;
        line = span_trim_start(line);
        if (!span_take_hex(&line, &instruction.address) || !span_take(&line, SPAN(":\t")) ||
            instruction.address > last)
            continue;
        TRY(arena_copy(&disassembly->text, line, &instruction.text));
        TRY(array_push(&disassembly->instructions, instruction));
    }
    return input_take_fault(&input);
}

void disassembly_free(struct disassembly *disassembly)
{
    array_free(&disassembly->instructions);
    arena_free(&disassembly->text);
}
