#include "io/json_writer.h"

#include "base/utf8.h"

void json_string(struct output *output, struct span text)
{
    output_char(output, '"');
    const char *clean = text.data;
    while (text.size) {
        const char *start = text.data;
        bool opens_markup = *start == '<' && text.size > 1 && (start[1] == '/' || start[1] == '!');
        if (*start >= ' ' && *start < 0x7f && *start != '"' && *start != '\\' && !opens_markup) {
            text = span_from(text, 1);
            continue;
        }
        uint32_t character = utf8_take(&text);
        if (character >= 0x80 && !is_unprintable(character))
            continue;
        output_span(output, span_between(clean, start));
        clean = text.data;
        if (character == STRAY_BYTE)
            output_text(output, REPLACEMENT_TEXT);
        else if (character == '"' || character == '\\')
            output_format(output, "\\%c", *start);
        else
            output_format(output, "\\u%04x", character);
    }
    output_span(output, span_between(clean, text.data));
    output_char(output, '"');
}
