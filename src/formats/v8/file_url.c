#include "formats/v8/file_url.h"

#include "base/number.h"

#define SCHEME SPAN("file:")

bool is_file_url(struct span url)
{
    return span_take(&url, SCHEME) && span_starts_with(url, SPAN("/"));
}

/// Another host stays, as in "//server/share/a.js".
static struct span without_local_host(struct span rest)
{
    if (span_starts_with(rest, SPAN("///")) || span_starts_with(rest, SPAN("//localhost/"))) {
        span_take(&rest, SPAN("//"));
        span_take(&rest, SPAN("localhost"));
    }
    bool has_drive = rest.size > 3 && is_letter(rest.data[1]) &&
                     span_starts_with(span_from(rest, 2), SPAN(":/"));
    return span_from(rest, has_drive);
}

/// Takes a byte or its escape. "%00" is none, since no path holds a NUL.
static char take_byte(struct span *rest)
{
    enum { ESCAPE_SIZE = 3 };
    struct span digits = span_from(span_first(*rest, ESCAPE_SIZE), 1);
    uint64_t code = 0;
    bool is_escape = rest->data[0] == '%' && rest->size >= ESCAPE_SIZE &&
                     span_take_hex(&digits, &code) && !digits.size && code;
    char byte = (char)(is_escape ? code : (uint8_t)rest->data[0]);
    *rest = span_from(*rest, is_escape ? ESCAPE_SIZE : 1);
    return byte;
}

quern_error *file_url_path(struct span url, byte_array *path)
{
    struct span rest = without_local_host(span_from(url, SCHEME.size));
    path->count = 0;
    while (rest.size && rest.data[0] != '?' && rest.data[0] != '#') {
        char byte = take_byte(&rest);
        TRY(array_push(path, byte));
    }
    return NULL;
}
