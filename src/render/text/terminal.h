// Text for a terminal or a pipe. Nothing from a profile can act on the terminal.
#pragma once

#include "io/output.h"
#include "render/hints.h"

struct terminal {
    bool has_color;
    bool is_markdown; ///< Tables and paragraphs are, and so only those may be printed.
    size_t width;     ///< In columns; 0 for a pipe or a file, where nothing is shortened.
    struct hints hints;
};

/// Whether a comparison should leave out the base's costs, which the changes imply.
static inline bool is_cramped(const struct terminal *terminal)
{
    enum { ROOMY_WIDTH = 130 };
    return terminal->width && terminal->width < ROOMY_WIDTH;
}

enum color { COLOR_PLAIN, COLOR_BOLD, COLOR_DIM, COLOR_HOT, COLOR_WARM, COLOR_NAME, COLOR_GOOD };

/// Writes U+FFFD for each control character and stray byte.
void print_safely(struct output *output, struct span text);
void print_colored(struct output *output, const struct terminal *terminal, enum color color,
                   struct span text);
/// Takes the middle out of text that is wider than `width`, unless that is 0. Returns the columns
/// that it filled.
size_t print_shortened(struct output *output, const struct terminal *terminal, enum color color,
                       struct span text, size_t width);
/// A name on a line of its own, shortened to the terminal's width.
void print_function_name(struct output *output, const struct terminal *terminal, enum color color,
                         struct span name);
/// A paragraph and a line end, broken between words at the terminal's width.
PRINTF_LIKE(4, 5)
void print_paragraph(struct output *output, const struct terminal *terminal, enum color color,
                     const char *format, ...);

/// How much a cost stands out, by its share of the total.
enum color color_of_share(int64_t part, int64_t whole);
enum color color_of_change(int64_t before, int64_t after);
