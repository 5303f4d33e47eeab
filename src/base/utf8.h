// Names are bytes. These helpers read them as UTF-8 where they are shown.
#pragma once

#include <stdint.h>

#include "base/span.h"

#define REPLACEMENT_TEXT "\xef\xbf\xbd"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
enum { STRAY_BYTE = 0x110000, LONGEST_CHARACTER = 4 };

/// Moves past one character and returns it, or past one byte and returns STRAY_BYTE.
uint32_t utf8_take(struct span *rest);

/// Unicode's property Bidi_Control: the marks, embeddings, overrides and isolates that change the
/// order in which the text around them is shown.
static inline bool is_bidi_control(uint32_t character)
{
    return character == 0x61c || character == 0x200e || character == 0x200f ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/// Whether a character would act on a terminal, reorder a line or break XML, instead of being
/// shown.
static inline bool is_unprintable(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0xfffe ||
           character == 0xffff || character == STRAY_BYTE || is_bidi_control(character);
}

/// Terminal columns, whatever the locale.
size_t utf8_width(struct span text);
/// The longest start, and the longest end, of `text` that fits `width` columns.
struct span utf8_head(struct span text, size_t width);
struct span utf8_tail(struct span text, size_t width);
