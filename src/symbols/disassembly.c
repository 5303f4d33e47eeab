#include "symbols/disassembly.h"

#include <inttypes.h>

#include "base/number.h"
#include "io/child.h"
#include "symbols/machine_code.h"

static uint64_t end_of(const struct code_range *range)
{
    return range->last + MIN(LONGEST_INSTRUCTION, UINT64_MAX - range->last);
}

/// Takes a line such as "  1070:\tret", and ignores any other.
static quern_error *add_instruction(struct disassembly *disassembly, struct code_range *range,
                                    struct span line)
{
    struct instruction instruction;
    line = span_trim_start(line);
    if (!span_take_hex(&line, &instruction.address) || !span_take(&line, SPAN(":\t")) ||
        instruction.address > range->last ||
        (range->count && instruction.address <= array_last(&disassembly->instructions).address))
        return NULL;
    instruction.target = instruction_target(line);
    TRY(arena_copy(disassembly->text, line, &instruction.text));
    TRY(array_push(&disassembly->instructions, instruction));
    range->start = disassembly->instructions.count - ++range->count;
    return NULL;
}

/// Takes "0000000000001070 <2f>:". The heading above that line depends on the locale.
static bool starts_piece(struct span line, uint64_t *piece)
{
    uint64_t address;
    return span_take_hex(&line, &address) && span_take(&line, SPAN(" <")) &&
           span_take_hex(&line, piece) && span_is(line, ">:");
}

/// `ranges` has the range of each piece in the image.
static quern_error *read_image(struct disassembly *disassembly, struct span image,
                               const index_array *ranges, const char *path)
{
    const char *const words[] = {
        "objdump", "--disassemble", "--disassemble-zeroes", "--no-show-raw-insn", "/dev/stdin",
        NULL};
    SCOPED(input_close) struct input input = {0};
    TRY(input_open_child(&input, path, &(struct child_command){words, image, "binutils"}));
    struct code_range *range = NULL;
    struct span line;
    for (size_t offset = 0; input_peek_line(&input, &offset, &line);) {
        uint64_t piece;
        if (starts_piece(line, &piece) && piece < ranges->count) {
            range = &disassembly->ranges.items[ranges->items[piece]];
            *range = (struct code_range){range->first, range->last, .is_read = true};
        } else if (range) {
            TRY(add_instruction(disassembly, range, line));
        }
    }
    return input_take_fault(&input);
}

quern_error *disassemble_together(struct disassembly *disassembly, const struct binary *binary,
                                  const char *path)
{
    for (uint32_t next = 0; next < disassembly->ranges.count;) {
        SCOPED_ARRAY(struct code_piece) pieces = {0};
        SCOPED(array_free) index_array ranges = {0};
        SCOPED(array_free) byte_array image = {0};
        for (; next < disassembly->ranges.count && pieces.count < MOST_CODE_PIECES; next++) {
            const struct code_range *range = &disassembly->ranges.items[next];
            struct span bytes = machine_code_at(binary, range->first, end_of(range) - range->first);
            if (!bytes.size)
                continue;
            TRY(array_push(&pieces, (struct code_piece){range->first, bytes}));
            TRY(array_push(&ranges, next));
        }
        if (!pieces.count)
            break;
        TRY(machine_code_image(binary, pieces.items, pieces.count, &image));
        TRY(read_image(disassembly, bytes_span(&image), &ranges, path));
    }
    return NULL;
}

quern_error *disassemble_alone(struct disassembly *disassembly, struct code_range *range,
                               const char *path)
{
    struct span start, stop, line;
    TRY(arena_format(disassembly->text, &start, "0x%" PRIx64, range->first));
    TRY(arena_format(disassembly->text, &stop, "0x%" PRIx64, end_of(range)));
    const char *const words[] = {"objdump",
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
    SCOPED(input_close) struct input input = {0};
    TRY(input_open_child(&input, path, &(struct child_command){words, SPAN(""), "binutils"}));
    range->count = 0;
    for (size_t offset = 0; input_peek_line(&input, &offset, &line);)
        TRY(add_instruction(disassembly, range, line));
    TRY(input_take_fault(&input));
    range->is_read = true;
    return NULL;
}

void disassembly_free(struct disassembly *disassembly)
{
    array_free(&disassembly->ranges);
    array_free(&disassembly->instructions);
}
