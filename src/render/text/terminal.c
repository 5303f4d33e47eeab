#include "render/text/terminal.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "render/text/markdown.h"
#include "symbols/name_labels.h"

void print_safely(struct output *output, struct span text)
{
    const char *clean = text.data;
    while (text.size) {
        const char *start = text.data;
        if (*start >= ' ' && *start < 0x7f) {
            text = span_from(text, 1);
        } else if (is_unprintable(utf8_take(&text))) {
            output_span(output, span_between(clean, start));
            output_text(output, *start == '\t' ? " " : REPLACEMENT_TEXT);
            clean = text.data;
        }
    }
    output_span(output, span_between(clean, text.data));
}

void print_colored(struct output *output, const struct terminal *terminal, enum color color,
                   struct span text)
{
    static const char *const codes[] = {
        [COLOR_BOLD] = "\033[1m",  [COLOR_DIM] = "\033[2m",   [COLOR_HOT] = "\033[1;31m",
        [COLOR_WARM] = "\033[33m", [COLOR_NAME] = "\033[36m", [COLOR_GOOD] = "\033[32m",
    };
    bool is_colored = terminal->has_color && color != COLOR_PLAIN && text.size;
    if (is_colored)
        output_text(output, codes[color]);
    print_safely(output, text);
    if (is_colored)
        output_text(output, "\033[0m");
}

size_t print_shortened(struct output *output, const struct terminal *terminal, enum color color,
                       struct span text, size_t width)
{
    if (!width || utf8_width(text) <= width) {
        print_colored(output, terminal, color, text);
        return utf8_width(text);
    }
    struct span head = utf8_head(text, (width - 1) * 3 / 5);
    struct span tail = utf8_tail(text, width - 1 - utf8_width(head));
    print_colored(output, terminal, color, head);
    print_colored(output, terminal, COLOR_DIM, SPAN("…"));
    print_colored(output, terminal, color, tail);
    return utf8_width(head) + 1 + utf8_width(tail);
}

void print_function_name(struct output *output, const struct terminal *terminal, enum color color,
                         struct span name)
{
    SCOPED_ARENA(scratch);
    struct name_label label = {name, terminal->width, .text = name};
    if (terminal->width)
        output->fault = error_first(output->fault, name_labels_fit(&label, 1, &scratch));
    print_colored(output, terminal, color, label.text);
}

static void print_wrapped(struct output *output, const struct terminal *terminal, enum color color,
                          struct span rest)
{
    while (rest.size) {
        struct span line = terminal->width ? utf8_head(rest, MAX(terminal->width, 2)) : rest;
        const char *blank =
            line.size < rest.size ? span_find_last(span_first(rest, line.size + 1), ' ') : NULL;
        if (blank && blank > line.data)
            line = span_between(line.data, blank);
        print_colored(output, terminal, color, line);
        output_char(output, '\n');
        rest = span_trim_start(span_from(rest, line.size));
    }
}

void print_paragraph(struct output *output, const struct terminal *terminal, enum color color,
                     const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0) {
        output->fault = error_first(output->fault, error_no_memory());
        return;
    }
    if (terminal->is_markdown) {
        markdown_text(output, (struct span){text, (size_t)size});
        output_text(output, "\n\n");
    } else {
        print_wrapped(output, terminal, color, (struct span){text, (size_t)size});
    }
    free(text);
}

enum color color_of_share(int64_t part, int64_t whole)
{
    if (!part)
        return COLOR_DIM;
    if (reaches_share(part, whole, (percentage)10 * PERCENT))
        return COLOR_HOT;
    return reaches_share(part, whole, PERCENT) ? COLOR_WARM : COLOR_PLAIN;
}

enum color color_of_change(int64_t before, int64_t after)
{
    return after > before ? COLOR_HOT : after < before ? COLOR_GOOD : COLOR_DIM;
}
