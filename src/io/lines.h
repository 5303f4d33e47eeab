// Text as a stream of numbered lines, for readers that run on one thread.
#pragma once

#include "io/input.h"

/// Start it with its input. Lines end early where that has a fault.
struct lines {
    struct input *input;
    uint64_t number;      ///< Of the last line that was given, from 1.
    bool is_unterminated; ///< That line ended the input, and had no line feed.
    struct span rest;     ///< Of what was peeked.
    size_t peeked;
};

/// Makes `rest` hold a line feed, or the end of the input. Fails if no line is left.
bool lines_refill(struct lines *lines);

/// The line lacks its line feed and one carriage return, and is valid until the next call.
static inline bool lines_next(struct lines *lines, struct span *line)
{
    if (!span_find(lines->rest, '\n') && !lines_refill(lines))
        return false;
    *line = span_take_until(&lines->rest, '\n');
    line->size -= line->size && line->data[line->size - 1] == '\r';
    lines->number++;
    return true;
}

/// Likewise, but it skips blank lines and drops trailing blanks.
bool lines_next_filled(struct lines *lines, struct span *line);

/// Leaves the input right after the last line that was given.
void lines_give_back(struct lines *lines);

/// Puts "FILE:LINE" before the message. Takes over `error`, which may be NULL.
static inline quern_error *lines_error(const struct lines *lines, quern_error *error)
{
    return error ? input_error_at_line(lines->input, MAX(lines->number, 1), error) : NULL;
}

/// For formats whose writers end every line: damage if the last one that was given lacks its end.
static inline quern_error *lines_check_end(const struct lines *lines)
{
    return lines->is_unterminated ? error_damage("the file ends within this line") : NULL;
}

/// For detection: as input_peek_line(), but only the lines that are not blank and start within the
/// first 64 KiB.
bool peek_filled_line(struct input *input, size_t *offset, struct span *line);
