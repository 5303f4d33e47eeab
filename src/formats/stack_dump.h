// What the tools that print a stack and its count have in common: bpftrace, BCC and DTrace.
#pragma once

#include "formats/format.h"
#include "io/lines.h"

struct dumped_frame {
    struct span name, object, file;
    uint32_t line;
    enum frame_type type;
};

/// One record at a time. Its text is kept until its count shows that it is wanted.
struct stack_dump {
    const struct reading *reading;
    struct lines lines;
    /// Takes the text of a frame apart.
    struct dumped_frame (*parse)(struct span text);
    byte_array frames; ///< The innermost first, each after a line feed.
    size_t kernel_end; ///< The frames before this offset are the kernel's.
    byte_array thread;
    struct numeral process;
    struct pool texts;     ///< Of frames,
    index_array locations; ///< and for each its location in a program and in the kernel, plus one.
};

MUST_USE quern_error *stack_dump_add_frame(struct stack_dump *dump, struct span text);
/// Adds the record to the profile, and starts the next.
MUST_USE quern_error *stack_dump_add_record(struct stack_dump *dump, uint32_t event, int64_t cost);
void stack_dump_drop_record(struct stack_dump *dump);
/// Decides about the error that reading the lines gave, which may be NULL.
MUST_USE quern_error *stack_dump_finish(struct stack_dump *dump, quern_error *error);
void stack_dump_free(struct stack_dump *dump);

static inline bool is_indented(struct span line)
{
    return line.size && is_blank(line.data[0]);
}

/// Spaces, and then digits alone.
bool is_count_line(struct span line);
MUST_USE quern_error *parse_count_line(struct span line, int64_t factor, int64_t *count);
/// Whether a count line follows one that passes, near the start of the input.
bool count_follows(struct input *input, bool (*passes)(struct span line));

/// Drops a final "+0xHEX".
struct span without_hex_offset(struct span text);
