#include "symbols/name.h"

#include "base/number.h"
#include "base/utf8.h"

static struct span without_hash(struct span name)
{
    size_t size = strlen("::h0123456789abcdef");
    if (name.size <= size)
        return name;
    struct span rest = span_from(name, name.size - size);
    uint64_t hash;
    bool has_hash = span_take(&rest, SPAN("::h")) && span_take_hex(&rest, &hash) && !rest.size;
    return has_hash ? span_first(name, name.size - size) : name;
}

static struct span without_clone_suffix(struct span name)
{
    static const char *const kinds[] = {".isra",       ".constprop", ".part",
                                        ".llvm",       ".lto_priv",  ".cold",
                                        ".localalias", ".__uniq",    ".specialized"};
    struct span head = name;
    bool is_bracketed = span_ends_with(head, SPAN("]"));
    head.size -= is_bracketed;
    size_t end = head.size;
    while (head.size && is_digit(head.data[head.size - 1]))
        head.size--;
    bool has_number = head.size < end && span_ends_with(head, SPAN("."));
    head.size = has_number ? head.size - 1 : end;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct span kind = span_of(kinds[i]);
        // Without a number, ".part" is more likely a method.
        if (!span_ends_with(head, kind) || head.size == kind.size ||
            (!has_number && !span_is(kind, ".cold") && !span_is(kind, ".localalias")))
            continue;
        head.size -= kind.size;
        if (!is_bracketed)
            return head;
        return span_ends_with(head, SPAN(" [clone "))
                   ? span_first(head, head.size - strlen(" [clone "))
                   : name;
    }
    return name;
}

struct span symbol_without_suffixes(struct span name)
{
    for (size_t before = SIZE_MAX; name.size < before;) {
        before = name.size;
        name = without_clone_suffix(without_hash(name));
    }
    return name;
}

/// The size of what the first byte opens, brackets included; 0 if it never closes.
static size_t group_size(struct span text, char closer)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.size; i++) {
        depth += text.data[i] == text.data[0];
        bool is_arrow = closer == '>' && i && text.data[i - 1] == '-';
        if (text.data[i] == closer && !is_arrow && !--depth)
            return i + 1;
    }
    return 0;
}

/// The size of a leading "operator<<", "operator()" or "operator new"; else 0.
static size_t operator_size(struct span text)
{
    struct span rest = text;
    if (!span_take(&rest, SPAN("operator")) || !rest.size || is_letter(rest.data[0]) ||
        rest.data[0] == '_')
        return 0;
    span_take(&rest, SPAN("()"));
    while (rest.size && rest.data[0] != '(' && !span_starts_with(rest, SPAN(" <")))
        rest = span_from(rest, 1);
    span_take(&rest, SPAN(" "));
    return text.size - rest.size;
}

/// Rust's "<a::Type as b::Trait>" becomes its type.
static struct span implementing_type(struct span group)
{
    struct span type = span_between(group.data + 1, span_end(group) - 1);
    const char *as = span_search(type, SPAN(" as "));
    type = as ? span_between(type.data, as) : type;
    const char *arguments = span_find(type, '<');
    return arguments && arguments > type.data ? span_between(type.data, arguments) : type;
}

static char closer_of(char opener)
{
    return opener == '<' ? '>' : opener == '(' ? ')' : opener == '{' ? '}' : 0;
}

/// C++ spells it for templates, and Java as in "void a.B.run(int)".
static bool has_return_type(struct span name)
{
    struct span rest = name, method = span_take_until(&rest, '(');
    span_take_until(&method, ' ');
    return span_search(name, SPAN(">(")) ||
           (span_ends_with(rest, SPAN(")")) && span_find(method, '.') && !span_find(method, ' '));
}

quern_error *symbol_outline(struct span name, byte_array *result)
{
    struct span rest = symbol_without_suffixes(name);
    result->count = 0;
    bool follows_name = false, drops_words = has_return_type(rest);
    while (rest.size) {
        char first = rest.data[0];
        size_t size = closer_of(first) ? group_size(rest, closer_of(first))
                                       : MAX(follows_name ? 0 : operator_size(rest), 1);
        if (!size)
            return bytes_append(result, rest);
        struct span part = span_first(rest, size);
        rest = span_from(rest, size);
        if (first == '(' && follows_name) {
            span_take(&rest, SPAN(" const"));
            if (!span_starts_with(rest, SPAN("::")))
                break;
        } else if (first == '<' && (follows_name || span_starts_with(rest, SPAN("::")))) {
            TRY(bytes_append(result, follows_name ? SPAN("<…>") : implementing_type(part)));
        } else if (first == ' ' && drops_words) {
            result->count = 0;
        } else if (span_is(part, "(anonymous namespace)") && span_take(&rest, SPAN("::"))) {
            continue;
        } else {
            TRY(bytes_append(result,
                             span_starts_with(part, SPAN("{lambda")) ? SPAN("{lambda}") : part));
        }
        follows_name =
            is_letter(first) || is_digit(first) || first == '_' || first == '<' || first == '$';
    }
    return result->count ? NULL : bytes_append(result, name);
}

static bool ends_scope(char byte)
{
    return byte == '.' || byte == ':' || byte == '/';
}

struct span symbol_tail(struct span name, size_t width)
{
    struct span tail = utf8_tail(name, width);
    const char *start = NULL;
    for (const char *at = tail.data; tail.size < name.size && at < span_end(tail); at++) {
        if (start && ends_scope(*at))
            return span_between(start, span_end(tail));
        if (!start && ends_scope(at[-1]) && !ends_scope(*at))
            start = at;
    }
    return tail;
}
