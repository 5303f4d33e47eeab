#include "analysis/transform/name_style.h"

#include "base/number.h"

quern_error *name_styles_parse(const char *list, unsigned *styles)
{
    static const char *const names[] = {"simple", "dot", "norm", "source"};
    for (struct span rest = span_of(list); rest.size;) {
        struct span word = span_trim(span_take_until(&rest, ','));
        size_t i = 0;
        while (i < COUNT_OF(names) && !span_is(word, names[i]))
            i++;
        if (i == COUNT_OF(names))
            return error_usage(
                "--name-style takes simple, dot, norm or source, separated by commas, not '%.*s'",
                SPAN_ARGS(word));
        *styles |= 1U << i;
    }
    return NULL;
}

/// Where the name starts once its package or namespace is gone: "a/b/C.f", "a.b.C.f" and
/// "a::b::C::f" keep the class and the method.
static size_t simple_start(struct span name)
{
    size_t starts[2] = {0}, after_slash = 0, depth = 0;
    bool has_scopes = span_search(name, SPAN("::"));
    for (size_t i = 0; i + 1 < name.size; i++) {
        char byte = name.data[i], next = name.data[i + 1];
        if (!depth && byte == '(' && i && name.data[i - 1] != ':' && name.data[i - 1] != '.')
            break;
        depth += byte == '<' || byte == '(';
        depth -= depth && (byte == '>' || byte == ')');
        if (depth || is_digit(next))
            continue;
        if (byte == '/')
            after_slash = i + 1;
        if ((byte == ':' && i && name.data[i - 1] == ':') || (byte == '.' && !has_scopes)) {
            starts[0] = starts[1];
            starts[1] = i + 1;
        }
    }
    bool is_dotted_class = starts[0] && name.data[starts[0] - 1] == '.';
    if (after_slash ||
        (is_dotted_class && !(name.data[starts[0]] >= 'A' && name.data[starts[0]] <= 'Z')))
        return after_slash;
    return starts[0];
}

/// The size of a hidden class's address at the start of `rest`: "/0x7f3a", ".0x7f3a" or "/1234".
static size_t address_size(struct span rest)
{
    struct span after = span_from(rest, 1);
    uint64_t address;
    if (rest.data[0] != '/' && rest.data[0] != '.' && rest.data[0] != '+')
        return 0;
    bool has_number = span_take(&after, SPAN("0x"))
                          ? span_take_hex(&after, &address)
                          : rest.data[0] != '+' && span_take_u64(&after, &address);
    return has_number ? rest.size - after.size : 0;
}

quern_error *name_styles_apply(unsigned styles, struct span name, byte_array *result)
{
    result->count = 0;
    // Threads, libraries and the like are no methods.
    if (span_starts_with(name, SPAN("[")) || span_starts_with(name, SPAN("/")))
        return bytes_append(result, name);
    const char *lambda = span_search(name, SPAN("Lambda"));
    if (styles & STYLE_SIMPLE)
        name = span_from(name, simple_start(name));
    for (bool in_signature = false; name.size;) {
        size_t address = lambda && name.data > lambda ? address_size(name) : 0;
        if (address && styles & STYLE_NORM) {
            name = span_from(name, address);
            continue;
        }
        in_signature |= name.data[0] == '(' || name.data[0] == ' ';
        bool becomes_dot = styles & STYLE_DOT && name.data[0] == '/' && !address && !in_signature;
        TRY(array_push(result, becomes_dot ? '.' : name.data[0]));
        name = span_from(name, 1);
    }
    return NULL;
}
