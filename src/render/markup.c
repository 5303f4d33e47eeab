#include "render/markup.h"

#include "render/text/terminal.h"

static const char *entity_for(char byte)
{
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    default:
        return NULL;
    }
}

/// Without a branch, so that it is vectorised.
static inline bool needs_change(const char *text, size_t size)
{
    unsigned char changes = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        changes |= (byte < ' ') | (byte > '~') | (byte == '&') | (byte == '<') | (byte == '>') |
                   (byte == '"');
    }
    return changes;
}

static bool needs_no_change(struct span text)
{
    enum { BLOCK = 16 };
    // A last block that overlaps the others is faster than the odd bytes one by one.
    return text.size < BLOCK ? !needs_change(text.data, text.size)
                             : !needs_change(text.data, text.size / BLOCK * BLOCK) &&
                                   !needs_change(span_end(text) - BLOCK, BLOCK);
}

void markup_text(struct output *output, struct span text)
{
    if (needs_no_change(text)) {
        output_span(output, text);
        return;
    }
    const char *plain = text.data;
    for (const char *at = text.data; at < span_end(text); at++) {
        if (entity_for(*at)) {
            print_safely(output, span_between(plain, at));
            output_text(output, entity_for(*at));
            plain = at + 1;
        }
    }
    print_safely(output, span_between(plain, span_end(text)));
}
