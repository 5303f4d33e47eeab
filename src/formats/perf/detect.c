// The first line that is not blank or skipped decides: it has to be a sample's header or a frame,
// or be followed by a frame. A line with no time that ends in a number is left to folded stacks.
#include "base/number.h"
#include "formats/perf/line.h"
#include "formats/perf/perf.h"

static bool is_plain_frame(struct span line)
{
    return span_take(&line, SPAN("\t")) && is_address_column(line);
}

bool perf_detect(struct input *input)
{
    struct span line;
    struct header header;
    for (size_t offset = 0; input_peek_line(input, &offset, &line);) {
        enum line_kind kind = classify_line(line, &header);
        if (kind < LINE_FRAME)
            continue;
        int128 count;
        struct span stack = line;
        if (kind == LINE_HEADER || is_plain_frame(line) ||
            (kind == LINE_OTHER && !span_take_last_decimal(&stack, 0, &count) &&
             parse_timeless_header(line, &header)))
            return true;
        return input_peek_line(input, &offset, &line) && is_plain_frame(line);
    }
    return false;
}
