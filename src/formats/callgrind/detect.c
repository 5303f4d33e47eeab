#include "formats/callgrind/callgrind.h"
#include "formats/callgrind/scan.h"

bool callgrind_detect(struct input *input)
{
    struct span line;
    size_t offset = 0;
    while (input_peek_line(input, &offset, &line)) {
        if (span_is(line, FORMAT_MARK) || span_starts_with(line, SPAN("events:")))
            return true;
        line = span_trim_start(line);
        struct span key = line_key(line);
        bool is_header = key.size && key.size < line.size && line.data[key.size] == ':';
        // "std::sort;f 1" is a folded stack, and a file of them must not be searched to its end.
        is_header &= !span_starts_with(span_from(line, key.size), SPAN("::"));
        if (line.size && line.data[0] != '#' && !is_header &&
            !span_starts_with(line, SPAN(NEW_RUN_MARK)))
            return false;
    }
    return false;
}
