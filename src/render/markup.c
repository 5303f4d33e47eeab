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

void markup_text(struct output *output, struct span text)
{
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
