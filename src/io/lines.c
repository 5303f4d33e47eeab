#include "io/lines.h"

#include "base/utf8.h"

enum { DETECTION_SIZE = 64 << 10 };

static quern_error *check_length(const struct input *input, size_t size)
{
    if (size > MAX_TEXT_SIZE)
        return error_line_too_long();
    return input_check_held(input, size);
}

bool lines_refill(struct lines *lines)
{
    struct input *input = lines->input;
    input_skip(input, lines->peeked - lines->rest.size);
    struct span bytes = input_peek(input, lines->rest.size + 1);
    while (!span_find(bytes, '\n') && !input->ended) {
        input->fault = check_length(input, bytes.size);
        input->ended = input->fault != NULL;
        bytes = input_peek(input, MIN(2 * bytes.size, (size_t)MAX_TEXT_SIZE + 1));
    }
    lines->rest = bytes;
    lines->peeked = bytes.size;
    if (!lines->number)
        span_take(&lines->rest, SPAN(BYTE_ORDER_MARK));
    if (span_find(bytes, '\n'))
        return true;
    // Where the stream broke, the last line is only a part of one.
    bool has_last_line = span_trim_end(lines->rest).size && !input->fault;
    lines->is_unterminated |= has_last_line;
    return has_last_line;
}

void lines_give_back(struct lines *lines)
{
    input_skip(lines->input, lines->peeked - lines->rest.size);
    lines->peeked = lines->rest.size = 0;
}

bool lines_next_filled(struct lines *lines, struct span *line)
{
    while (lines_next(lines, line)) {
        *line = span_trim_end(*line);
        if (line->size)
            return true;
    }
    return false;
}

bool peek_filled_line(struct input *input, size_t *offset, struct span *line)
{
    while (*offset < DETECTION_SIZE) {
        // The start of a longer line is enough to tell a format by.
        struct span ahead = span_first(input_peek(input, 2 * DETECTION_SIZE), 2 * DETECTION_SIZE),
                    rest = span_from(ahead, *offset);
        if (!rest.size)
            break;
        *line = span_trim_end(span_take_until(&rest, '\n'));
        span_take(line, SPAN(BYTE_ORDER_MARK));
        *offset = ahead.size - rest.size;
        if (line->size)
            return true;
    }
    return false;
}
