#include "symbols/disassembly.h"

#include <inttypes.h>

#include "base/number.h"
#include "io/child.h"
#include "symbols/machine_code.h"

static quern_error *start_objdump(struct input *input, struct disassembly *disassembly,
                                  const char *path, uint64_t first, uint64_t end)
{
    SCOPED(array_free) byte_array bytes = {0};
    const char *machine = NULL;
    struct span start, stop;
    TRY(arena_format(&disassembly->text, &start, "0x%" PRIx64, first));
    TRY(arena_format(&disassembly->text, &stop, "0x%" PRIx64, end));
    if (disassembly->skips_symbols)
        TRY(machine_code_read(path, first, end - first, &bytes, &machine));
    const char *const whole[] = {"objdump",
                                 "--disassemble",
                                 "--disassemble-zeroes",
                                 "--demangle",
                                 "--no-show-raw-insn",
                                 "--start-address",
                                 start.data,
                                 "--stop-address",
                                 stop.data,
                                 "--",
                                 path,
                                 NULL};
    const char *const bare[] = {"objdump",
                                "--disassemble-all",
                                "--disassemble-zeroes",
                                "--target=binary",
                                "--no-show-raw-insn",
                                "--architecture",
                                machine,
                                "--adjust-vma",
                                start.data,
                                "/dev/stdin",
                                NULL};
    return input_open_child(
        input, path,
        &(struct child_command){machine ? bare : whole, bytes_span(&bytes), "binutils"});
}

quern_error *disassemble(struct disassembly *disassembly, const char *path, uint64_t first,
                         uint64_t last)
{
    SCOPED(input_close) struct input input = {0};
    TRY(start_objdump(&input, disassembly, path, first, last + LONGEST_INSTRUCTION));
    struct span line;
    for (size_t offset = 0; input_peek_line(&input, &offset, &line);) {
        struct instruction instruction;
        line = span_trim_start(line);
        if (!span_take_hex(&line, &instruction.address) || !span_take(&line, SPAN(":\t")) ||
            instruction.address > last ||
            (disassembly->instructions.count &&
             instruction.address <= array_last(&disassembly->instructions).address))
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
