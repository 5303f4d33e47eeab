// A view of bytes that someone else owns. It need not end in a NUL, and may hold one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *data;
    size_t size;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})

/// The two arguments of "%.*s", cut to a length that suits a message.
#define SPAN_ARGS(span) (int)((span).size < 200 ? (span).size : 200), (span).data

static inline struct span span_of(const char *text)
{
    return text ? (struct span){text, strlen(text)} : SPAN("");
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span)
{
    return span.data + span.size;
}

static inline struct span span_from(struct span span, size_t offset)
{
    return (struct span){span.data + offset, span.size - offset};
}

static inline struct span span_first(struct span span, size_t size)
{
    return (struct span){span.data, size < span.size ? size : span.size};
}

static inline bool span_equals(struct span a, struct span b)
{
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}

static inline bool span_is(struct span span, const char *text)
{
    return span_equals(span, span_of(text));
}

/// Bytewise, as memcmp orders.
static inline int span_compare(struct span a, struct span b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool span_starts_with(struct span span, struct span prefix)
{
    return span_equals(span_first(span, prefix.size), prefix);
}

static inline bool span_ends_with(struct span span, struct span suffix)
{
    return span.size >= suffix.size &&
           span_equals(span_from(span, span.size - suffix.size), suffix);
}

static inline const char *span_find(struct span span, char byte)
{
    return span.size ? memchr(span.data, byte, span.size) : NULL;
}

static inline const char *span_find_last(struct span span, char byte)
{
    return span.size ? memrchr(span.data, byte, span.size) : NULL;
}

static inline const char *span_search(struct span span, struct span part)
{
    return span.size ? memmem(span.data, span.size, part.data, part.size) : NULL;
}

/// Moves past `prefix` if `rest` starts with it.
static inline bool span_take(struct span *rest, struct span prefix)
{
    if (!span_starts_with(*rest, prefix))
        return false;
    *rest = span_from(*rest, prefix.size);
    return true;
}

/// Returns what precedes `separator`, or everything, and moves past it.
static inline struct span span_take_until(struct span *rest, char separator)
{
    const char *found = span_find(*rest, separator);
    struct span piece = found ? span_between(rest->data, found) : *rest;
    *rest = span_from(*rest, piece.size + (found != NULL));
    return piece;
}

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline struct span span_trim_start(struct span span)
{
    while (span.size && is_blank(span.data[0]))
        span = span_from(span, 1);
    return span;
}

/// Drops blanks and carriage returns.
static inline struct span span_trim_end(struct span span)
{
    while (span.size && (is_blank(span.data[span.size - 1]) || span.data[span.size - 1] == '\r'))
        span.size--;
    return span;
}

static inline struct span span_trim(struct span span)
{
    return span_trim_start(span_trim_end(span));
}

/// Returns the next run of bytes that are not blanks, which is empty at the end.
static inline struct span span_take_word(struct span *rest)
{
    *rest = span_trim_start(*rest);
    struct span word = {rest->data, 0};
    while (word.size < rest->size && !is_blank(rest->data[word.size]))
        word.size++;
    *rest = span_from(*rest, word.size);
    return word;
}

/// What follows the last slash or backslash of a path.
static inline struct span span_base_name(struct span path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return span_from(path, start);
}

/// Takes " (GROUP)" off the end of `text`, where GROUP may hold more parentheses.
static inline bool span_take_last_group(struct span *text, struct span *group)
{
    if (!span_ends_with(*text, SPAN(")")))
        return false;
    for (size_t at = text->size - 1, depth = 1; at-- > 1;) {
        depth += text->data[at] == ')';
        if (text->data[at] != '(' || --depth)
            continue;
        if (text->data[at - 1] != ' ')
            break;
        *group = span_between(text->data + at + 1, span_end(*text) - 1);
        text->size = at - 1;
        return true;
    }
    return false;
}

static inline struct span span_take_digits(struct span *rest)
{
    struct span digits = {rest->data, 0};
    while (digits.size < rest->size && is_digit(rest->data[digits.size]))
        digits.size++;
    *rest = span_from(*rest, digits.size);
    return digits;
}
