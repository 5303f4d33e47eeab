#include "symbols/demangle.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/// Back references let a short name stand for an endless one.
enum { LONGEST_NAME = 1 << 16 };

struct sink {
    byte_array *text;
    jmp_buf too_long;
};

static void collect(const char *part, size_t size, void *context)
{
    struct sink *sink = context;
    if (size > LONGEST_NAME - sink->text->count)
        longjmp(sink->too_long, 1);
    memcpy(sink->text->items + sink->text->count, part, size);
    sink->text->count += size;
}

typedef int demangler(const char *name, int options, demangle_callbackref callback, void *context);

static bool try_with(demangler *attempt, const char *name, int options, byte_array *text)
{
    struct sink sink = {text};
    text->count = 0;
    if (setjmp(sink.too_long))
        return false;
    return attempt(name, options, collect, &sink);
}

static quern_error *demangle_with(int options, struct span name, byte_array *result)
{
    if (looks_mangled(name) && !span_find(name, '\0')) {
        // What the linker adds, as in "@plt" or "@@GLIBCXX_3.4", is no part of the mangling.
        const char *at = span_find(name, '@');
        struct span symbol = at ? span_between(name.data, at) : name;
        SCOPED(array_free) byte_array text = {0};
        TRY(bytes_append(&text, symbol));
        TRY(array_push(&text, '\0'));
        TRY(array_reserve(result, LONGEST_NAME));
        // Rust's older names are also valid C++. Its verbose form is the one with hashes.
        if (try_with(rust_demangle_callback, text.items, options & ~DMGL_VERBOSE, result) ||
            try_with(cplus_demangle_v3_callback, text.items, options, result))
            return bytes_append(result, span_from(name, symbol.size));
    }
    result->count = 0;
    return bytes_append(result, name);
}

quern_error *demangle(struct span name, byte_array *result)
{
    return demangle_with(DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE, name, result);
}

quern_error *demangle_without_parameters(struct span name, byte_array *result)
{
    return demangle_with(DMGL_ANSI, name, result);
}
