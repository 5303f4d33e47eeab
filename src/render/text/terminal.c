#include "render/text/terminal.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "symbols/name.h"

enum { NARROWEST_PARAMETERS = 20 };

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
    // Where it can, the cut spares the function's own name and takes from its parameters.
    struct span head = utf8_head(text, (width - 1) * 3 / 5), most = utf8_head(text, width - 1);
    const char *parameters = span_find(span_from(most, head.size), '(');
    if (parameters)
        head = span_between(text.data, parameters + 1);
    struct span tail = utf8_tail(text, width - 1 - utf8_width(head));
    print_colored(output, terminal, color, head);
    print_colored(output, terminal, COLOR_DIM, SPAN("…"));
    print_colored(output, terminal, color, tail);
    return utf8_width(head) + 1 + utf8_width(tail);
}

static struct span parameters_in_short(struct span name)
{
    name = symbol_without_suffixes(name);
    if (span_ends_with(name, SPAN(" const")))
        name.size -= strlen(" const");
    return span_ends_with(name, SPAN("()"))  ? SPAN("()")
           : span_ends_with(name, SPAN(")")) ? SPAN("(…)")
                                             : SPAN("");
}

/// Leaves `outline` empty where taking out the middle spares the function's own name.
static quern_error *outline_to_fit(struct span name, size_t width, byte_array *outline)
{
    TRY(symbol_outline(name, outline));
    struct span text = bytes_span(outline);
    struct span parameters = parameters_in_short(name);
    // The brackets of "main (app.py:3)" and of "/app(old)/a.php" hold no parameters.
    bool has_other_brackets =
        span_ends_with(text, SPAN(")")) || (!parameters.size && span_find(name, '('));
    bool has_room =
        span_starts_with(name, text) && utf8_width(text) + NARROWEST_PARAMETERS <= width;
    if (has_other_brackets || has_room) {
        outline->count = 0;
        return NULL;
    }
    return bytes_append(outline, parameters);
}

size_t print_function_name(struct output *output, const struct terminal *terminal, enum color color,
                           struct span name, size_t width)
{
    SCOPED(array_free) byte_array outline = {0};
    if (width && utf8_width(name) > width)
        output->fault = error_first(output->fault, outline_to_fit(name, width, &outline));
    if (!outline.count)
        return print_shortened(output, terminal, color, name, width);
    bool is_cut = utf8_width(bytes_span(&outline)) > width;
    struct span shown = symbol_tail(bytes_span(&outline), width - is_cut);
    print_colored(output, terminal, COLOR_DIM, is_cut ? SPAN("…") : SPAN(""));
    print_colored(output, terminal, color, shown);
    return is_cut + utf8_width(shown);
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
    for (struct span rest = {text, (size_t)size}; rest.size;) {
        struct span line = terminal->width ? utf8_head(rest, MAX(terminal->width, 2)) : rest;
        const char *blank =
            line.size < rest.size ? span_find_last(span_first(rest, line.size + 1), ' ') : NULL;
        if (blank && blank > line.data)
            line = span_between(line.data, blank);
        print_colored(output, terminal, color, line);
        output_char(output, '\n');
        rest = span_trim_start(span_from(rest, line.size));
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
