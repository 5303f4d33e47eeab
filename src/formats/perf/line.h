// The shapes of single lines. There is no specification: the columns depend on -F, on the
// release and on the recording.
#pragma once

#include "base/array.h"

enum line_kind {
    LINE_BLANK,
    LINE_SKIPPED,
    LINE_TRACE_ERROR,
    LINE_INSTRUCTION, ///< " insn: " or " ilen: ", after a sample's frames.
    LINE_FRAME,       ///< It starts with a tab.
    LINE_HEADER,      ///< With a time.
    LINE_OTHER,       ///< What it is depends on the lines around it.
};

/// Members that the line lacks are empty.
struct header {
    struct span command, process, thread, cpu, time, event, frame;
    uint64_t period;
    bool has_period;
};

struct frame_text {
    uint64_t address;
    struct span symbol, object;
};

/// `line` has no line end. Fills `header` for a LINE_HEADER.
enum line_kind classify_line(struct span line, struct header *header);
/// Returns false if the line has neither an event nor an address column.
bool parse_timeless_header(struct span line, struct header *header);
/// "hex [symbol[+0xhex]] [(object)]"
bool parse_frame(struct span text, struct frame_text *frame);
/// Whether 16 columns of blanks and then hexadecimal digits, and a blank or the end, start here.
bool is_address_column(struct span text);
/// Whether the line has nothing but the fields that follow a sample's frames. An address alone
/// passes, although it may also be a sample of `-F ip`.
bool has_only_trailing_fields(struct span line);
/// Whether the line ends in an object, if not for trailing fields, or has nothing else.
bool has_whole_frames(struct span line);

struct source_line {
    struct span file;
    uint32_t line;
    bool is_inlined;
};

/// "  FILE:LINE" or "  TEXT[hex]". Sets `is_inlined` even where it returns false.
bool parse_source_line(struct span line, struct source_line *source);

/// Replaces `name` with an event's name less its modifiers and sampling terms.
MUST_USE quern_error *plain_event_name(struct span event, byte_array *name);
