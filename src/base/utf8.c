#include "base/utf8.h"

#include "base/array.h"

uint32_t utf8_take(struct span *rest)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)rest->data;
    size_t room = rest->size;
    *rest = span_from(*rest, 1);
    if (bytes[0] < 0x80)
        return bytes[0];
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > room)
        return STRAY_BYTE;
    uint32_t character = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return STRAY_BYTE;
        character = character << 6 | (bytes[i] & 0x3f);
    }
    if (character < lowest[size] || character > 0x10ffff ||
        (character >= 0xd800 && character < 0xe000))
        return STRAY_BYTE;
    *rest = span_from(*rest, size - 1);
    return character;
}

static size_t character_width(uint32_t character)
{
    static const struct {
        uint32_t first, last, width;
    } ranges[] = {
        {0x300, 0x36f, 0},   {0x1100, 0x115f, 2}, {0x200b, 0x200d, 0},   {0x2e80, 0xa4cf, 2},
        {0xac00, 0xd7a3, 2}, {0xf900, 0xfaff, 2}, {0xfe00, 0xfe0f, 0},   {0xfe30, 0xfe6f, 2},
        {0xff00, 0xff60, 2}, {0xffe0, 0xffe6, 2}, {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

size_t utf8_width(struct span text)
{
    size_t width = 0;
    while (text.size)
        width += character_width(utf8_take(&text));
    return width;
}

struct span utf8_head(struct span text, size_t width)
{
    struct span rest = text;
    for (size_t used = 0; rest.size;) {
        const char *start = rest.data;
        used += character_width(utf8_take(&rest));
        if (used > width)
            return span_between(text.data, start);
    }
    return text;
}

struct span utf8_tail(struct span text, size_t width)
{
    for (size_t left = utf8_width(text); left > width;)
        left -= character_width(utf8_take(&text));
    return text;
}
