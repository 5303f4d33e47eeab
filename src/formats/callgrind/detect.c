#include "formats/callgrind/callgrind.h"
#include "formats/callgrind/scan.h"

/// Folded stacks such as "main:12;f:3 1" look like headers, and are not searched to their end.
/// A header with a blank after its colon is not in doubt.
enum { MOST_DOUBTFUL_HEADERS = 1000 };

static bool is_first_header(struct span line)
{
    struct span word = span_take_word(&line);
    return span_is(word, "desc:") || span_is(word, "version:") || span_is(word, "creator:");
}

bool callgrind_detect(struct input *input)
{
    struct span line;
    size_t offset = 0, headers = 0, doubtful = 0;
    bool starts_right = false;
    while (doubtful < MOST_DOUBTFUL_HEADERS && input_peek_line(input, &offset, &line)) {
        if (span_is(line, FORMAT_MARK) || span_starts_with(line, SPAN("events:")))
            return true;
        line = span_trim_start(line);
        struct span key = line_key(line);
        bool is_header = key.size && key.size < line.size && line.data[key.size] == ':' &&
                         !span_starts_with(span_from(line, key.size), SPAN("::"));
        starts_right |= !headers && is_first_header(line);
        headers += is_header;
        doubtful += is_header && key.size + 1 < line.size && !is_blank(line.data[key.size + 1]);
        if (line.size && line.data[0] != '#' && !is_header &&
            !span_starts_with(line, SPAN(NEW_RUN_MARK)))
            break;
    }
    // A file that was cut before its events must not pass for another format.
    return starts_right && !input_peek_line(input, &offset, &line);
}

bool cachegrind_is_likely(struct input *input)
{
    struct span start = input_peek(input, strlen("desc: I1 cache:"));
    return span_starts_with(start, SPAN("desc: I1 cache:")) ||
           span_starts_with(start, SPAN("cmd: "));
}
