#include "render/text/markdown.h"

#include "render/text/terminal.h"

static bool needs_entity(struct span text, const char *at)
{
    struct span rest = span_between(at, span_end(text));
    bool is_inside_word = at > text.data && rest.size > 1 && is_letter(at[-1]) && is_letter(at[1]);
    return span_starts_with(rest, SPAN("://")) || span_starts_with(rest, SPAN("www.")) ||
           (span_find(SPAN("\\`*_[]<>&|~!@#$"), *at) && !(*at == '_' && is_inside_word));
}

/// With entities, nothing is a link, emphasis or the end of a cell.
static void write_escaped(struct output *output, struct span text)
{
    const char *plain = text.data;
    for (const char *at = text.data; at < span_end(text); at++) {
        bool would_collapse = *at == ' ' && (at == text.data || at[-1] == ' ');
        if (!would_collapse && !needs_entity(text, at))
            continue;
        print_safely(output, span_between(plain, at));
        output_format(output, would_collapse ? "&nbsp;" : "&#%d;", *at);
        plain = at + 1;
    }
    print_safely(output, span_between(plain, span_end(text)));
}

void markdown_code(struct output *output, struct span text)
{
    output_text(output, "<code>");
    write_escaped(output, text);
    output_text(output, "</code>");
}

void markdown_text(struct output *output, struct span text)
{
    while (text.size) {
        struct span word = span_take_until(&text, ' ');
        // Mentions, issues and emoji are found after the entities are read, but never in code.
        bool is_active = span_find(word, '@') || span_find(word, '#') ||
                         span_find(word, ':') != span_find_last(word, ':');
        (is_active ? markdown_code : write_escaped)(output, word);
        output_text(output, text.size ? " " : "");
    }
}
