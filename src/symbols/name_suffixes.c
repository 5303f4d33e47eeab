#include "symbols/name_suffixes.h"

#include "base/array.h"
#include "base/number.h"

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
    // Most long names end in their parameters, which no suffix does.
    for (size_t before = SIZE_MAX; name.size < before && !span_ends_with(name, SPAN(")"));) {
        before = name.size;
        name = without_clone_suffix(without_hash(name));
    }
    return name;
}
